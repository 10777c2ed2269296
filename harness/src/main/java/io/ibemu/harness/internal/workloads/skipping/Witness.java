package io.ibemu.harness.internal.workloads.skipping;

/** Something that must see a part of a run played, as a trace must. It changes a run only where it stands in a skip's way. */
public interface Witness {
    Witness NONE = new Witness() {
        @Override
        public long allowedPs(long wantedPs) {
            return wantedPs;
        }

        @Override
        public void skipping(long triedPs, long lengthPs) {}
    };

    /** How much of a stretch that starts now may be skipped. */
    long allowedPs(long wantedPs);

    /** The clock is about to take back the time of the trials that end now, if any, and then to move on. */
    void skipping(long triedPs, long lengthPs);
}
