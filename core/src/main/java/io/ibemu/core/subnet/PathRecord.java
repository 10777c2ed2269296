package io.ibemu.core.subnet;

/**
 * The administrator's answer for one pair of LIDs.
 *
 * @param rateGbps the nominal rate: 40 for 4xQDR
 * @param packetLife the exponent n of a lifetime of 4.096 us * 2^n
 */
public record PathRecord(int slid, int dlid, int mtuBytes, double rateGbps, int sl, int pkey, int packetLife) {
    public PathRecord withMtuBytes(int bytes) {
        return new PathRecord(slid, dlid, bytes, rateGbps, sl, pkey, packetLife);
    }

    public PathRecord withRateGbps(double gbps) {
        return new PathRecord(slid, dlid, mtuBytes, gbps, sl, pkey, packetLife);
    }

    public PathRecord withSl(int level) {
        return new PathRecord(slid, dlid, mtuBytes, rateGbps, level, pkey, packetLife);
    }

    public PathRecord withPacketLife(int exponent) {
        return new PathRecord(slid, dlid, mtuBytes, rateGbps, sl, pkey, exponent);
    }
}
