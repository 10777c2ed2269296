# Mellanox ConnectX-4: EDR, PCIe 3.0 x16.
profile.caveat =  # none: calibrated on edr-cx4-osu
adapter.device_id = 0x1013  # pci.ids
adapter.connect_time = 150ns  # fitted to edr-cx4-osu-alltoall, at 512 B and 1 KiB
adapter.reorder_packets = 0  # MLNX_OFED's manual: out-of-order data placement starts with ConnectX-5
pcie.read_latency = 550ns  # fitted to edr-cx4-osu-latency, at the step past the inline limit
host.cores = 32  # estimate
mpi.post = 185 cycles  # fitted to edr-cx4-osu-bw, small messages
mpi.descriptor = 85 cycles  # fitted to edr-cx4-osu-bw, from 256 B to 1 KiB
mpi.block = 165 cycles  # fitted to edr-cx4-osu-alltoall, up to 16 B
