package io.ibemu.verbs.kapi.cm;

import io.ibemu.verbs.cm.Connection;
import io.ibemu.verbs.cm.ConnectionParameters;
import java.util.Optional;

/** A connection that can leave its QP to its owner, as librdmacm wants. Every connection that a handler hears of is one. */
public interface IbConnection extends Connection {
    /** Empty until the peer's request or reply has come. */
    Optional<QpSetup> setup();

    /** Answers a request for a QP that its owner has set up. */
    void accept(int qpNumber, ConnectionParameters parameters);

    /** Follows {@link CmHandler#replied}, once the QP is set up: tells the peer that this end is ready. */
    void establish();
}
