# Mellanox ConnectX-6: HDR, PCIe 4.0 x16.
profile.caveat = it is calibrated at 100 Gb/s; results at 200 Gb/s follow from the link and PCIe rates  # on hdr100-cx6-osu
adapter.device_id = 0x101b  # pci.ids
adapter.link = 4xHDR  # its data sheet
pcie.rate = 252Gb/s  # PCIe 4.0: 16 lanes of 16 GT/s, 128b/130b
pcie.read_latency = 280ns  # fitted to hdr100-cx6-osu-latency, at the step past the inline limit
host.cores = 56  # estimate
mpi.descriptor = 15 cycles  # fitted to hdr100-cx6-osu-bw, from 256 B to 2 KiB
mpi.post = 215 cycles  # fitted to hdr100-cx6-osu-bw, small messages
