# Mellanox ConnectX-3: FDR, PCIe 3.0 x8.
profile.caveat = its verbs are calibrated; its MPI costs are estimates  # qdr-cx3 and fdr-cx3 have only perftest
adapter.device_id = 0x1003  # pci.ids
adapter.module = mlx4_core  # its driver in Linux
adapter.link = 4xFDR  # its data sheet
adapter.message_time = 28ns  # estimate
adapter.message_gap = 55ns  # fitted to the three qdr-cx3 bandwidth tables, from 512 B to 2 KiB
adapter.packet_time = 28ns  # estimate
adapter.max_queue_depth = 16351  # ibv_devinfo: max_qp_wr
adapter.max_shared_queue_depth = 16383  # ibv_devinfo: max_srq_wr
adapter.max_segments = 32  # ibv_devinfo: max_sge
adapter.atomic_locks = 1  # Kalia et al., Design Guidelines for High Performance RDMA Systems, 5.4: it does all atomics in series
adapter.reorder_packets = 0  # MLNX_OFED's manual: out-of-order data placement starts with ConnectX-5
pcie.rate = 63Gb/s  # PCIe 3.0: 8 lanes of 8 GT/s, 128b/130b
pcie.max_payload_bytes = 128  # fitted to fdr-cx3-send-bw
verbs.post_send = 410 cycles  # fitted to the three qdr-cx3 bandwidth tables, small messages
mpi.post = 500 cycles  # estimate: libraries of its time post through libibverbs, and manage credits
ipoib.enhanced = false  # Linux mlx4 driver has no rdma_netdev
