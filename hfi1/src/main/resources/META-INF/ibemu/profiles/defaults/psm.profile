# PSM2, the library under MPI on Omni-Path. "Fitted" means to the tables that docs/hfi1.md names.
psm.mtu_bytes = 8192  # estimate: the largest packet, unless the path or max_mtu allows less
psm.blocking_pio_bytes = 34000  # PSM2 on Xeon: larger blocking sends go by SDMA
psm.non_blocking_pio_bytes = 16000  # PSM2 on Xeon, and 16384 from its release 11.2.185: larger sends that do not block go by SDMA
psm.pio_bytes =  # none: one limit in place of those two, as with PSM2_MQ_EAGER_SDMA_SZ
psm.eager_bytes = 64000  # PSM2 on Xeon: larger messages go by rendezvous
psm.window_bytes = 131072  # PSM2 on Xeon: a rendezvous is granted in windows of this size
psm.windows = 32  # Linux hfi1 driver: the chip has so many TID flows for a context
psm.send = 330 cycles  # fitted: making a send's request, and queueing it on its flow
psm.receive_packet = 150 cycles  # estimate: taking a header from the receive queue
psm.grant = 600 cycles  # estimate: finding a window's TID entries in the cache, and setting up its flow
