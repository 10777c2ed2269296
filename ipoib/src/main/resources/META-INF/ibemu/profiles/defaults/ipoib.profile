# The CPU time of the IPoIB driver and of IP, besides that of the verbs. No segmentation or receive offload is modelled.
ipoib.transmit = 1200 cycles  # estimate: routing, the transmit queue and DMA mapping, per packet
ipoib.send_completion = 500 cycles  # estimate: unmapping and freeing a sent packet
ipoib.receive = 4500 cycles  # estimate: a new buffer and its mapping, IP input, finding the socket and waking its reader
ipoib.receive_page = 400 cycles  # estimate: replacing each further 4 KiB page that a long packet has filled
