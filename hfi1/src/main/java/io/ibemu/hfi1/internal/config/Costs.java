package io.ibemu.hfi1.internal.config;

import io.ibemu.core.kapi.event.ByteRate;
import io.ibemu.verbs.kapi.profile.DeviceProfile;

/** The times of the chip and of its driver. The profile topic {@code hfi1} explains each. */
public final class Costs {
    private static final int MOST_PAGES_OF_AN_ENTRY = 512;

    public final long sendLatencyPs;
    public final long receiveLatencyPs;
    public final long interruptLatencyPs;
    public final long interruptPs;
    public final long pioPacketPs;
    public final long pioByteRate;
    public final long pioBlockPs;
    public final long receiveBlockPs;
    public final long sdmaCallPs;
    public final long sdmaPacketPs;
    public final long sdmaPagePs;
    public final long sdmaRetirePs;
    public final long pinPagePs;
    public final long tidCallPs;
    public final long tidEntryPs;
    public final long iommuMapPs;
    public final long iommuLockPs;
    public final long iommuUnmapPs;
    public final long verbsSendPs;
    public final long verbsReceivePs;
    public final long verbsCopyByteRate;
    private final int contiguousPages;

    public Costs(DeviceProfile profile) {
        sendLatencyPs = profile.picos("hfi1.send_latency");
        receiveLatencyPs = profile.picos("hfi1.receive_latency");
        interruptLatencyPs = profile.picos("hfi1.interrupt_latency");
        interruptPs = profile.picos("host.interrupt");
        pioPacketPs = profile.picos("hfi1.pio_packet");
        pioByteRate = profile.byteRate("hfi1.pio_copy");
        pioBlockPs = profile.picos("hfi1.pio_block");
        receiveBlockPs = profile.picos("hfi1.receive_block");
        sdmaCallPs = profile.picos("hfi1.sdma_call");
        sdmaPacketPs = profile.picos("hfi1.sdma_packet");
        sdmaPagePs = profile.picos("hfi1.sdma_page");
        sdmaRetirePs = profile.picos("hfi1.sdma_retire");
        pinPagePs = profile.picos("hfi1.pin_page");
        tidCallPs = profile.picos("hfi1.tid_call");
        tidEntryPs = profile.picos("hfi1.tid_entry");
        contiguousPages = profile.count("hfi1.contiguous_pages", 1, MOST_PAGES_OF_AN_ENTRY);
        iommuMapPs = profile.picos("hfi1.iommu_map");
        iommuLockPs = profile.picos("hfi1.iommu_lock");
        iommuUnmapPs = profile.picos("hfi1.iommu_unmap");
        verbsSendPs = profile.picos("hfi1.verbs_send");
        verbsReceivePs = profile.picos("hfi1.verbs_receive");
        verbsCopyByteRate = profile.byteRate("hfi1.verbs_copy");
    }

    /** The CPU time to copy a packet into a send buffer. */
    public long pioPs(int blocks) {
        return pioPacketPs + ByteRate.picos(pioByteRate, (long) blocks * ChipSize.BLOCK_BYTES);
    }

    /** The TID entries that a buffer takes. Each covers a power of two of pages that are contiguous in memory. */
    public int tidEntries(int pages) {
        int most = Integer.highestOneBit(contiguousPages);
        return pages / most + Integer.bitCount(pages % most);
    }
}
