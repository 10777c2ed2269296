# An MPI library. The keys from mpi.post on are for verbs only. "The OSU tables" are edr-cx4-osu and hdr100-cx6-osu.
mpi.send = 80 cycles  # estimate: a send, above the transport
mpi.receive = 60 cycles  # estimate: posting a receive
mpi.match = 60 cycles  # estimate: matching a message and completing its receive
mpi.copy = 0.2 cycles/B  # fitted to the OSU tables, from 2 to 8 KiB: one core's memcpy
mpi.block = 88 cycles  # fitted to hdr100-cx6-osu-alltoall, up to 16 B: describing and finding one of many scattered blocks, besides its bytes
mpi.reduce = 0.4 cycles/B  # estimate: adding two vectors of floats
mpi.shared_line = 300 cycles  # estimate: within a host, taking a header from another core's cache
mpi.shared_eager_bytes = 8192  # estimate: within a host, larger messages are copied once, by the receiver
mpi.shared_attach = 2000 cycles  # estimate: the system call of that copy
mpi.post = 200 cycles  # fitted to the OSU tables, small messages: a work request, which UCX writes without libibverbs
mpi.zero_copy_bytes = 1024  # UCX's rule, with its figures for a look-up and a copy, gives about this at 100 Gb/s: from here a window of sends is not copied
mpi.look_up = 90ns  # UCX 1.8's RCACHE_OVERHEAD: finding the registration of a buffer that is not copied
mpi.eager_bytes = 8192  # estimate: larger messages go by rendezvous
mpi.rendezvous = 1100 cycles  # fitted to the OSU tables, latency and two-way bandwidth from 16 KiB: at each end, finding the registration and handling its key
mpi.receive_depth = 1024  # estimate: each rank's shared receive queue
