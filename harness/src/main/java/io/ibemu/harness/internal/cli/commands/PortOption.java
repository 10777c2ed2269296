package io.ibemu.harness.internal.cli.commands;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.cli.Syntax;
import org.jspecify.annotations.Nullable;

/** {@code --port}, for the commands that listen on 127.0.0.1. */
final class PortOption {
    private static final int USUAL = 7070;
    private static final int LAST_CONTROL_PORT = 65_534;

    private @Nullable Integer given;

    void declare(Syntax syntax) {
        syntax.option(
                "--port",
                "N",
                int.class,
                "Listen on this UDP port and the next; 0 for any. Default: " + USUAL + ".",
                this::take);
    }

    boolean isGiven() {
        return given != null;
    }

    int number() {
        return given == null ? USUAL : given;
    }

    private void take(int port) {
        if (port < 0 || port > LAST_CONTROL_PORT) {
            throw new InputException(
                    Origin.of("--port"), port + " is not a usable port; give one from 0 to " + LAST_CONTROL_PORT);
        }
        given = port;
    }
}
