# No host cost and no limit but the wire's.
profile.ideal = true  # by definition
profile.caveat =  # none
adapter.device_id = 0  # none
adapter.max_queue_depth = unlimited  # by definition
adapter.max_shared_queue_depth = unlimited  # by definition
adapter.max_cq_entries = unlimited  # by definition
mpi.zero_copy_bytes = unlimited  # a copy is free, and spares the wait for an ACK
host.jitter = 0  # by definition
ipoib.enhanced = false  # by definition: its interrupt moderation would be a cost
