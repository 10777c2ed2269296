package io.ibemu.harness.internal.cluster.live.link;

import io.ibemu.verbs.VerbsException;

/** Ends a call with an error number. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** With Linux's numbers. */
    public enum Errno {
        ENOENT(2),
        ENOMEM(12),
        EFAULT(14),
        EBUSY(16),
        ENODEV(19),
        EINVAL(22),
        EMFILE(24),
        ENOMSG(42),
        ENODATA(61),
        EOPNOTSUPP(95),
        EAFNOSUPPORT(97),
        EADDRINUSE(98),
        EADDRNOTAVAIL(99),
        ETIMEDOUT(110),
        EHOSTUNREACH(113);

        public final int number;

        Errno(int number) {
            this.number = number;
        }

        /** That of a verb which a device has refused. */
        public static Errno of(VerbsException refusal) {
            return switch (refusal.errno()) {
                case EBUSY -> EBUSY;
                case EOPNOTSUPP -> EOPNOTSUPP;
                case EADDRINUSE -> EADDRINUSE;
                case EHOSTUNREACH -> EHOSTUNREACH;
                default -> EINVAL;
            };
        }
    }

    public final Errno errno;

    public Refusal(Errno errno) {
        super(errno.name(), null, false, false);
        this.errno = errno;
    }

    public static void unless(boolean allowed, Errno errno) {
        if (!allowed) {
            throw new Refusal(errno);
        }
    }

    public static void unlessValid(boolean valid) {
        unless(valid, Errno.EINVAL);
    }

    public static void unlessSupported(boolean supported) {
        unless(supported, Errno.EOPNOTSUPP);
    }
}
