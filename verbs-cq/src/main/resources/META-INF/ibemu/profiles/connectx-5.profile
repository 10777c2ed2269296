# Mellanox ConnectX-5: EDR, PCIe 3.0 x16. The defaults, which lie between connectx-4 and connectx-6, are its constants.
profile.caveat = it is not calibrated itself; its constants lie between those of connectx-4 and connectx-6  # its InfiniBand tables are held out
adapter.device_id = 0x1017  # pci.ids
host.cores = 32  # estimate
