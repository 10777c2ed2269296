package io.ibemu.verbs.kapi.device;

/** How data has crossed the fabric. */
public enum Carriage {
    /** Switches were free to send each packet by any port of a group. */
    SPREAD,
    /** It is the data of RC writes and reads, which could be reordered, but it kept to one path. */
    RDMA,
    /** It had to stay in order: sends, datagrams, UC, and the packets with a write's immediate data. */
    IN_ORDER
}
