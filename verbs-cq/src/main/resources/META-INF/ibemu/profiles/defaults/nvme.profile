# NVMe over Fabrics under fio. Only the sum of the host's four costs per I/O is fitted; its split is an estimate.
nvme.submit = 6500 cycles  # fitted to nvmeof-cx5-rdma-dim and nvmeof-ssd: fio, the system call, the block layer and the capsule
nvme.complete = 3300 cycles  # fitted likewise: a response, through the block layer to the I/O ring
nvme.send_done = 300 cycles  # fitted likewise: a capsule's send completion
nvme.reap = 2700 cycles  # fitted likewise: fio takes an event and books it
nvme.map = 0.04 cycles/B  # estimate: pinning and mapping the pages of direct I/O
nvme.wake = 3000 cycles  # estimate: waking a job that sleeps, and the context switches
nvme.target_command = 3500 cycles  # estimate: parsing a capsule, taking its buffer and submitting the bio
nvme.target_respond = 2000 cycles  # estimate: ending the bio and building the response
nvme.target_release = 800 cycles  # estimate: freeing the buffer at the response's send completion
