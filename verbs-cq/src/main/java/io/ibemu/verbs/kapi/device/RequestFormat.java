package io.ibemu.verbs.kapi.device;

import org.jspecify.annotations.Nullable;

/**
 * How a QP's program hands over its work requests.
 *
 * @param pushed whether the core writes every request to the adapter, even one whose payload must be read from memory
 * @param addressBytes what each request spends on naming its destination
 * @param initiators those that it shares with other QPs, if it stands for one destination of DC
 */
public record RequestFormat(
        boolean pushed, int addressBytes, @Nullable Initiators initiators) {
    /** Only a request that holds all its data is pushed, and the QP knows the destination. */
    public static final RequestFormat USUAL = new RequestFormat(false, 0, null);

    /** The same over RC, as for a peer that takes no DC. */
    public RequestFormat withoutDc() {
        return initiators == null ? this : new RequestFormat(pushed, 0, null);
    }
}
