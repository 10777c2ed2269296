package io.ibemu.core.kapi.mad;

/**
 * The fields of PortInfo that a subnet manager sets alike in all ports.
 *
 * @param smLid where it runs
 * @param dataVls those in operation on the link: 1, 2, 4 or 8
 * @param subnetTimeout the exponent n of 4.096 us * 2^n
 */
public record SubnetInfo(long gidPrefix, int smLid, int dataVls, int subnetTimeout) {}
