# The Omni-Path chip and its driver. "Fitted" means to the tables that docs/hfi1.md names.
hfi1.send_latency = 150ns  # fitted: through the chip to the port
hfi1.receive_latency = 150ns  # fitted: from the port through the chip
hfi1.interrupt_latency = 3.6us  # fitted: from the chip's interrupt until an idle core runs its handler
hfi1.pio_packet = 150 cycles  # estimate: taking credits, writing the headers, and the fence
hfi1.pio_copy = 0.18 cycles/B  # fitted: write-combined stores into a send buffer
hfi1.pio_block = 6.9ns  # estimate, midway between PCIe's own 6.0 and the fitted sum with receive_block: the host passes the stores of all its cores to the bus one block at a time
hfi1.receive_block = 0.9ns  # fitted in sum with pio_block, to Peta4's all-to-all on 2 and 4 hosts: what a block that comes in takes from that path
hfi1.sdma_call = 2000 cycles  # fitted: the system call of a user request
hfi1.sdma_packet = 300 cycles  # estimate: a packet's header and descriptors
hfi1.sdma_page = 100 cycles  # estimate: the descriptor for a page of a user request
hfi1.pin_page = 100 cycles  # estimate: pinning a page that is not in the driver's cache
hfi1.contiguous_pages = 512  # Linux: a transparent huge page; 1 where those are off
hfi1.tid_call = 500 cycles  # fitted: the system call that registers or frees TID entries
hfi1.tid_entry = 550 cycles  # fitted: writing a TID entry to the chip, and keeping track of it
hfi1.iommu_map = 0ns  # estimate: none, as with iommu=pt; mapping a header, a page or a TID entry for the chip
hfi1.iommu_lock = 0ns  # estimate: likewise; the part of that which only one core can do at a time
hfi1.iommu_unmap = 0ns  # estimate: likewise; removing such a mapping
hfi1.sdma_retire = 40 cycles  # estimate: freeing a descriptor
hfi1.verbs_send = 500 cycles  # fitted: the software transport builds a packet
hfi1.verbs_receive = 900 cycles  # estimate: the software transport takes a packet
hfi1.verbs_copy = 0.55 cycles/B  # fitted, at the MTU of 4096 that perftest uses: from the eager buffer to the QP's memory
