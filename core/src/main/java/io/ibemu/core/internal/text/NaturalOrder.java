package io.ibemu.core.internal.text;

/** Orders names as people do: node2 before node10. */
public final class NaturalOrder {
    private NaturalOrder() {}

    public static int compare(String a, String b) {
        int i = 0;
        int j = 0;
        while (i < a.length() && j < b.length()) {
            int endA = endOfDigits(a, i);
            int endB = endOfDigits(b, j);
            if (endA == i || endB == j) {
                endA = i + 1;
            } else if (endA - i != endB - j) {
                return (endA - i) - (endB - j);
            }
            for (; i < endA; i++, j++) {
                if (a.charAt(i) != b.charAt(j)) {
                    return a.charAt(i) - b.charAt(j);
                }
            }
        }
        return a.length() - b.length();
    }

    private static int endOfDigits(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }
}
