package io.ibemu.harness.internal.studies.fit;

import io.ibemu.harness.internal.input.measured.Figure;
import io.ibemu.harness.internal.input.measured.Shape;

/**
 * One size of one test.
 *
 * @param leftOut whether it is kept from the fit, to tell its error
 */
record Point(Shape shape, Figure measured, boolean leftOut) {
    long sizeBytes() {
        return measured.sizeBytes();
    }

    boolean isLatency() {
        return shape.benchmark().isLatency();
    }

    /** The logarithm of a prediction's time over the hardware's: above 0 where ibemu is the slower. */
    double lag(double predicted) {
        return StrictMath.log(isLatency() ? predicted / measured.value() : measured.value() / predicted);
    }

    /** The magnitude of a prediction's error, as a share of the hardware's figure. */
    double error(double predicted) {
        return Math.abs(predicted / measured.value() - 1);
    }

    /** The least that the link carried one way, in Gb/s, if a figure of this test is true. */
    double oneWayGbps(double figure) {
        return isLatency() ? sizeBytes() * Byte.SIZE / (figure * 1000) : figure / shape.directions();
    }

    double measuredGbps() {
        return oneWayGbps(measured.value());
    }
}
