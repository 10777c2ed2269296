package io.ibemu.opensm.internal.policy;

/**
 * A piece of a policy file.
 *
 * @param kind one of the constants, or the mark itself: {@code , - : *}
 * @param text a keyword's is in lower case, without blanks: {@code sl:} or {@code ipoib,pkey}
 */
record Token(char kind, String text, int line) {
    static final char KEYWORD = 'k';
    static final char NUMBER = 'n';
    static final char TEXT = 't';
    static final char NODE_TYPE = 'y';
}
