# The computer around the adapter. Times in cycles follow its clock.
host.clock_ghz = 2.6  # estimate
host.cores = 16  # estimate
host.jitter = 0.2  # estimate: each piece of work costs up to this share more or less
host.pause = 3us  # estimate: the timer tick and housekeeping take a core away for this long
host.pause_every = 1ms  # estimate: a tick of 1000 Hz
host.interrupt = 2600 cycles  # estimate: entering the handler, acknowledging the event, and the cache misses that follow
