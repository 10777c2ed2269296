# Kernel CQs. The interrupt itself is host.interrupt.
cq.vectors = 63  # estimate: what a ConnectX-5 usually offers; no more are used than there are cores
cq.fires_for_unread = true  # Linux mlx4 and mlx5 drivers: arming reports no missed events. Software providers always report them
cq.softirq = 500 cycles  # estimate: entering and leaving a pass of irq_poll
cq.worker_wake = 3000 cycles  # estimate: waking a worker, and the context switches to it and back
cq.arm = 250 cycles  # estimate: a fence and a doorbell
cq.modify = 10000 cycles  # estimate: the deferred work that issues modify_cq
cq.jiffy = 1ms  # estimate: a tick of 1000 Hz
