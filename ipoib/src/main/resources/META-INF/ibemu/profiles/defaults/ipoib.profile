# What the adapter does for IPoIB, and the CPU time of the driver and of IP besides that of the verbs.
ipoib.enhanced = true  # Linux mlx5 driver: Enhanced IPoIB, which Red Hat's manual gives as the default from ConnectX-4 on
ipoib.checksum_offload = true  # Linux mlx4 and mlx5 drivers: IB_DEVICE_UD_IP_CSUM
ipoib.large_send = true  # likewise: IBK_UD_TSO
ipoib.transmit = 1200 cycles  # estimate: routing, the transmit queue and DMA mapping, per packet or large send
ipoib.send_completion = 500 cycles  # estimate: unmapping and freeing a sent packet
ipoib.receive = 3500 cycles  # estimate: the legacy driver allocates and maps a new buffer for each packet, and unmaps the old one
ipoib.receive_page = 400 cycles  # estimate: replacing each further 4 KiB page that a long packet has filled
ipoib.enhanced_receive = 600 cycles  # estimate: mlx5 builds a packet around a page that stays mapped, and GRO compares its headers
ipoib.input = 1000 cycles  # estimate: IP input, finding the socket and waking its reader, for each packet that GRO passes up
