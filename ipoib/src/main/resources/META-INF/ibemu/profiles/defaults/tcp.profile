# The CPU time of sockets: TCP, UDP and ping.
tcp.system_call = 1000 cycles  # estimate: a read or a write, without its copy
tcp.copy = 0.82 cycles/B  # fitted to ipoib-tcp-edr-cx4, one stream: between a program and the kernel
tcp.checksum = 0.55 cycles/B  # fitted to ipoib-tcp-qdr, with tcp.copy: summing the bytes, where the adapter does not
tcp.send = 3500 cycles  # estimate: building a data segment or a datagram
tcp.receive = 9000 cycles  # fitted to ipoib-tcp-qdr: a data segment, with the cache misses of its move from the interrupt's core
tcp.send_ack = 1800 cycles  # estimate: building a segment without data
tcp.receive_ack = 3000 cycles  # estimate: an acknowledgement, with the freeing of what it covers
tcp.receive_datagram = 3000 cycles  # estimate: a UDP datagram or an echo
