# Intel Omni-Path 100 HFI: PCIe 3.0 x16. The topics hfi1 and psm hold the rest of its constants.
profile.caveat = fitted to one pair of hosts with an IOMMU, on which one core sends far below the link's rate; lower hfi1.sdma_page and psm.grant for others  # docs/hfi1.md
adapter.driver = hfi1  # Linux
adapter.vendor_id = 0x1175  # the OUI of its GUIDs
adapter.device_id = 0x24f0  # pci.ids
adapter.link = 4xOPA  # its data sheet
adapter.mtu_bytes = 10240  # Linux hfi1 driver: the default of max_mtu
adapter.cq_moderation = false  # Linux hfi1 driver has no modify_cq
adapter.max_inline_bytes = 0  # its verbs are software, and copy nothing as they post
adapter.ack_interval_packets = 16  # estimate
adapter.window_packets = 2048  # estimate
pcie.max_payload_bytes = 64  # fitted: PIO stores and DMA completions of one cache line
pcie.tlp_overhead_bytes = 20  # PCIe: framing, sequence number, 32-bit header and LCRC
pcie.latency = 250ns  # fitted
pcie.read_latency = 400ns  # estimate
verbs.post_send = 1500 cycles  # estimate: a system call
host.cores = 32  # estimate
