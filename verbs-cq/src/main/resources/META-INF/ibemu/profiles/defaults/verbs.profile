# The CPU time of verbs. Defaults are those of the mlx5 driver.
verbs.post_send = 540 cycles  # estimate: ib_write_bw on one QP of an mlx5 adapter usually makes 3 to 6 million posts a second
verbs.post_receive = 60 cycles  # estimate
verbs.poll = 80 cycles  # estimate: per completion
verbs.inline_copy = 0.3 cycles/B  # fitted to edr-cx4-osu-bw and hdr100-cx6-osu-bw, up to 128 bytes: write-combined stores
