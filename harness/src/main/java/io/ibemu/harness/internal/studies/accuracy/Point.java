package io.ibemu.harness.internal.studies.accuracy;

import io.ibemu.core.kapi.text.Quantities;

/**
 * One figure from the hardware, and ibemu's.
 *
 * @param sizeBytes of its messages, or 0 if that does not apply
 * @param error as a share of the hardware's figure; above 0 where ibemu's is the higher
 */
record Point(String label, long sizeBytes, double hardware, double ibemu, double error) {
    static Point of(String label, long sizeBytes, double hardware, double ibemu) {
        return new Point(label, sizeBytes, hardware, ibemu, hardware == 0 ? Math.signum(ibemu) : ibemu / hardware - 1);
    }

    static Point ofSize(long sizeBytes, double hardware, double ibemu) {
        return of(Quantities.formatBytes(sizeBytes), sizeBytes, hardware, ibemu);
    }
}
