package io.ibemu.verbs.kapi.device;

import io.ibemu.verbs.moderation.Moderation;
import io.ibemu.verbs.moderation.Moderator;

/** One CQ's moderator, with the name of its policy for traces and timelines. */
public record NamedModerator(String policy, Moderator moderator) {
    public static final NamedModerator OFF = new NamedModerator("off", () -> Moderation.NONE);
}
