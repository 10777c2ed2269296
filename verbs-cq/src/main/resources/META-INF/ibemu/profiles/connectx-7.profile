# NVIDIA ConnectX-7: NDR, PCIe 5.0 x16.
profile.caveat = its bandwidth and message rate rest on one noisy run at 200 Gb/s; its latency and MPI costs are estimates  # ndr200-cx7-send-bw
adapter.device_id = 0x1021  # pci.ids
adapter.link = 4xNDR  # its data sheet
adapter.message_time = 4ns  # estimate
adapter.packet_time = 4ns  # estimate
pcie.rate = 504Gb/s  # PCIe 5.0: 16 lanes of 32 GT/s, 128b/130b
host.cores = 64  # estimate
verbs.post_send = 875 cycles  # fitted to ndr200-cx7-send-bw, small messages
mpi.dc_address_bytes = 16  # the compact address vector, which the UCX of its time finds through DEVX
mpi.dc_initiators = 32  # UCX 1.23's NUM_DCI
mpi.post = 400 cycles  # estimate: that of connectx-6, raised about as verbs.post_send is
