# NVIDIA ConnectX-8: XDR, PCIe 6.0 x16. In a PCIe 5.0 host it takes two x16 slots, which carry about as much.
profile.caveat = it is not calibrated; its rates follow from the link and the slot, and its other constants are those of connectx-7  # no table is known
adapter.device_id = 0x1023  # pci.ids
adapter.link = 4xXDR  # its user manual: 800 Gb/s
adapter.message_time = 4ns  # estimate: that of connectx-7
adapter.packet_time = 4ns  # estimate: that of connectx-7
pcie.rate = 944Gb/s  # PCIe 6.0: 16 lanes of 64 GT/s, and 236 bytes of TLPs in each flit of 256
pcie.tlp_overhead_bytes = 16  # estimate: the header alone, since the flit has the framing, the CRC, ACKs and flow control
host.cores = 64  # estimate: that of connectx-7
verbs.post_send = 875 cycles  # estimate: that of connectx-7
mpi.dc_address_bytes = 16  # as on connectx-7
mpi.dc_initiators = 32  # as on connectx-7
mpi.post = 400 cycles  # estimate: that of connectx-7
