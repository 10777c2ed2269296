# The adapter's slot. Defaults are PCIe 3.0 x16.
pcie.rate = 126Gb/s  # PCIe 3.0: 16 lanes of 8 GT/s, 128b/130b
pcie.max_payload_bytes = 256  # estimate: usual on servers
pcie.max_read_bytes = 512  # PCIe: the default Max_Read_Request_Size
pcie.tlp_overhead_bytes = 31  # fitted to qdr-cx2-write-bw and fdr-cx3-send-bw alike: 24 of header and framing, and a share of ACKs and flow control
pcie.latency = 200ns  # fitted to edr-cx4-osu-latency and hdr100-cx6-osu-latency, in sum with the adapter's: a doorbell, or a write to memory
pcie.interrupt_stall = 160ns  # fitted to nvmeof-cx5-iops, 4 KiB reads without moderation: for this long an MSI-X write holds up DMA. That table's author names this back pressure as the cause (linux-rdma, 11 May 2020)
pcie.read_latency = 400ns  # fitted to both of those, at the step past the inline limit: a read of memory, there and back
