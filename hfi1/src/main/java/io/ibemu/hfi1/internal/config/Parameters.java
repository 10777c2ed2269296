package io.ibemu.hfi1.internal.config;

import io.ibemu.core.Notes;
import io.ibemu.core.Revision;
import io.ibemu.core.kapi.event.Time;
import io.ibemu.core.kapi.module.ModuleParameters;
import io.ibemu.core.kapi.module.ModuleParameters.Setting;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** The module's parameters as the driver takes them. */
public final class Parameters {
    private static final long DEFAULT_CAP_MASK = 0x4c09008cb9aL;
    private static final int CAP_SDMA = 1;
    private static final int CAP_TID_RDMA = 5;
    private static final int CAP_TID_UNMAP = 10;
    private static final int CAP_OPFN = 16;
    private static final int CAP_EARLY_CREDIT_RETURN = 18;
    private static final int CAP_AIP = 19;
    private static final int USER_CAP_SHIFT = 24;

    /** Header generation, header suppression, the sharing of eager buffers, and drops at full queues. */
    private static final long UNMODELLED_CAPS = 0x394L | 0x394L << USER_CAP_SHIFT;

    private static final int ENTRIES_OF_A_GROUP = 8;
    /** The default 8 MiB of eager buffers, at 256 KiB each. */
    private static final int EAGER_ENTRIES = 32;

    private static final int MOST_TID_ENTRIES = 2048;
    private static final int PAGES_OF_A_MEBIBYTE = 256;
    private static final int DEFAULT_KERNEL_QUEUES = 2;
    private static final int MAX_NETDEV_CONTEXTS = 8;
    private static final long MAX_UINT = 0xffff_ffffL;
    private static final int MAX_USHORT = 0xffff;

    public final int cores;
    public final int dataVls;

    /** The kernel's receive contexts, with the control context. */
    public final int kernelContexts;

    public final int userContexts;

    /** Those of accelerated IP, which take PIO memory too. */
    public final int netdevContexts;

    public final int pioThresholdBytes;
    public final int maxMtuBytes;

    /** The size of a receive header entry, which the thresholds allow for. */
    public final int headerBytes;

    public final int userReturnPercent;
    public final boolean earlyKernelReturn;
    public final boolean earlyUserReturn;

    /** 0 with SDMA off. */
    public final int engines;

    public final int ringDescriptors;
    public final int descriptorsPerInterrupt;
    public final long idleInterruptPs;
    public final int requestSlots;

    /** The entries of a receive context's queue. */
    public final int receiveHeaders;

    /** The part of a context's share of the receive array that is left for expected receives. */
    public final int tidEntries;
    /** Whether a process may keep its receive buffers registered between messages. */
    public final boolean cachesTids;
    /** The most that a process keeps pinned for its sends, and again for its receives. */
    public final long cachePages;

    public final boolean tidRdma;

    private final Optional<Setting> notForVerbs;

    /** Reads the parameters. The revision is that of the PIO allocation, and decides whether there are netdev contexts. */
    public Parameters(ModuleParameters given, int cores, Revision revision, Notes notes) {
        this.cores = cores;
        Reader in = new Reader(given, notes);
        long caps = in.find("cap_mask").map(Parameters::capMask).orElse(DEFAULT_CAP_MASK);
        dataVls = in.valid("num_vls", ChipSize.DATA_VLS, n -> n >= 1 && n <= ChipSize.DATA_VLS, "1 to 8");
        kernelContexts = in.kernelContexts(dataVls);
        userContexts = in.userContexts(cores, ChipSize.CONTEXTS - kernelContexts);
        netdevContexts = revision == Revision.CURRENT && has(caps, CAP_AIP)
                ? Math.min(Math.min(MAX_NETDEV_CONTEXTS, cores), ChipSize.CONTEXTS - kernelContexts - userContexts)
                : 0;
        int askedEngines = in.valid(
                "num_sdma", ChipSize.ENGINES, n -> n == 0 || (n >= dataVls && n <= ChipSize.ENGINES), "num_vls to 16");
        pioThresholdBytes = (int) in.number("piothreshold", 256, MAX_USHORT);
        maxMtuBytes = maxMtuBytes(given, notes);
        receiveHeaders = in.receiveHeaders();
        headerBytes = in.headerWords() * Integer.BYTES;
        userReturnPercent = in.capped("user_credit_return_threshold", 33, 100);
        earlyKernelReturn = has(caps, CAP_EARLY_CREDIT_RETURN);
        earlyUserReturn = has(caps, USER_CAP_SHIFT + CAP_EARLY_CREDIT_RETURN);
        engines = !has(caps, CAP_SDMA) ? 0 : askedEngines == 0 ? ChipSize.ENGINES : askedEngines;
        ringDescriptors = in.valid(
                "sdma_descq_cnt",
                2048,
                n -> n >= 64 && n <= 32_768 && Long.bitCount(n) == 1,
                "a power of two from 64 to 32768");
        descriptorsPerInterrupt = in.valid("desct_intr", 64, n -> n >= 1 && n <= MAX_USHORT, "1 to 65535");
        idleInterruptPs = in.number("sdma_idle_cnt", 250, MAX_UINT) * Time.NANOSECOND;
        requestSlots = in.capped("sdma_comp_size", 128, MAX_USHORT + 1);
        int groups = ChipSize.RECEIVE_ENTRIES / ENTRIES_OF_A_GROUP / (kernelContexts + userContexts + netdevContexts);
        tidEntries = Math.min(groups * ENTRIES_OF_A_GROUP - EAGER_ENTRIES, MOST_TID_ENTRIES);
        cachesTids = !has(caps, USER_CAP_SHIFT + CAP_TID_UNMAP);
        cachePages = in.cacheMebibytes() * PAGES_OF_A_MEBIBYTE;
        tidRdma = has(caps, CAP_TID_RDMA) && has(caps, CAP_OPFN);
        if (has(caps, CAP_TID_RDMA) && !tidRdma) {
            Setting mask = in.find("cap_mask").orElseThrow();
            notes.add(mask.origin(), mask + " leaves TID RDMA unused, since QPs agree on it by OPFN; set bit 16 too");
        }
        notForVerbs = OtherParameters.settle(given, notes);
    }

    public static int maxMtuBytes(ModuleParameters given, Notes notes) {
        return new Reader(given, notes)
                .valid("max_mtu", 10_240, Set.of(2048L, 4096L, 8192L, 10_240L)::contains, "2048, 4096, 8192 or 10240");
    }

    /** Refuses a setting that would change verbs in a way that is not modelled. */
    public void checkVerbs() {
        if (notForVerbs.isPresent()) {
            throw OtherParameters.refusal(
                    notForVerbs.get(),
                    "changes when verbs get their interrupts, which is not modelled; remove it, and set hosts.profile.hfi1.interrupt_latency if you know its effect");
        }
    }

    public boolean hasSdma() {
        return engines > 0;
    }

    private static boolean has(long caps, int bit) {
        return (caps >>> bit & 1) != 0;
    }

    /** As sysfs prints it, the mask has its top bit set, to say that it is locked. */
    private static long capMask(Setting setting) {
        String text = setting.value().toLowerCase(Locale.ROOT);
        long caps = text.matches("0x\\p{XDigit}{16}")
                ? Long.parseUnsignedLong(text.substring(2), 16)
                : setting.asLong(0, Long.MAX_VALUE);
        long unmodelled = (caps ^ DEFAULT_CAP_MASK) & UNMODELLED_CAPS;
        if (unmodelled != 0) {
            throw OtherParameters.refusal(
                    setting,
                    "changes bit " + Long.numberOfTrailingZeros(unmodelled) + ", which is not modelled; write 0x"
                            + Long.toHexString(caps ^ unmodelled));
        }
        return caps;
    }

    /** Reads values, with a note for each that the driver would replace. */
    private record Reader(ModuleParameters given, Notes notes) {
        Optional<Setting> find(String name) {
            return given.find("hfi1", name);
        }

        long number(String name, long fallback, long max) {
            return find(name).map(setting -> setting.asLong(0, max)).orElse(fallback);
        }

        int valid(String name, int fallback, LongPredicate allowed, String rule) {
            long value = number(name, fallback, MAX_UINT);
            return allowed.test(value) ? (int) value : replace(name, fallback, "is not " + rule);
        }

        int capped(String name, int fallback, int max) {
            long value = number(name, fallback, MAX_UINT);
            return value <= max ? (int) value : replace(name, max, "is too large");
        }

        int headerWords() {
            int words = (int) number("hdrq_entsize", 32, MAX_USHORT);
            if (words != 2 && words != 16 && words != 32) {
                throw find("hdrq_entsize").orElseThrow().refuse("is not 2, 16 or 32");
            }
            return words;
        }

        int receiveHeaders() {
            int count = (int) number("rcvhdrcnt", 2048, Integer.MAX_VALUE);
            if (count <= 32 || count > 16_352 || count % 32 != 0) {
                throw find("rcvhdrcnt").orElseThrow().refuse("is not a multiple of 32 from 64 to 16352");
            }
            return count;
        }

        long cacheMebibytes() {
            long size = number("cache_size", 256, MAX_UINT);
            if (size == 0) {
                throw find("cache_size").orElseThrow().refuse("lets no receive buffer be pinned; the default is 256");
            }
            return size;
        }

        int kernelContexts(int vls) {
            long queues = find("krcvqs").map(Reader::sum).orElse(0L);
            int most = ChipSize.CONTEXTS - 1 - vls - 1;
            return 1
                    + (queues > most
                            ? replace("krcvqs", most, "asks for more contexts than the chip has")
                            : queues == 0 ? DEFAULT_KERNEL_QUEUES : (int) queues);
        }

        int userContexts(int cores, int left) {
            int asked = find("num_user_contexts").map(Setting::asInt).orElse(-1);
            return asked > left
                    ? replace("num_user_contexts", left, "is more than the receive contexts that are left")
                    : Math.min(asked < 0 ? cores : asked, left);
        }

        private int replace(String name, int value, String why) {
            Setting setting = find(name).orElseThrow();
            notes.add(setting.origin(), setting + " " + why + "; the driver takes " + value);
            return value;
        }

        private static long sum(Setting list) {
            String[] counts = list.value().split(",", -1);
            if (counts.length > ChipSize.DATA_VLS) {
                throw list.refuse("has more than one count for each of 8 VLs");
            }
            return Arrays.stream(counts)
                    .mapToLong(count ->
                            new Setting(list.module(), list.name(), count.strip(), list.origin()).asLong(0, MAX_UINT))
                    .sum();
        }
    }
}
