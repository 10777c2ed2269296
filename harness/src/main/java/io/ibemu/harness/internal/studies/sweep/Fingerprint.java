package io.ibemu.harness.internal.studies.sweep;

import io.ibemu.core.InputException;
import io.ibemu.core.Origin;
import io.ibemu.harness.internal.input.PluginPath;
import io.ibemu.harness.internal.input.scenario.Scenario;
import io.ibemu.harness.internal.input.scenario.Setting;
import io.ibemu.harness.internal.results.format.ResultJson;
import io.ibemu.harness.internal.results.run.Simulation;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Names a run by all that decides its result: the model, the plug-ins, the settings and the content of the files that
 * the run reads. Comments, the place of the scenario and the order of keys, but for options, do not count. An instance hashes each file once,
 * and any thread may use it.
 */
final class Fingerprint {
    private static final int KEPT_BYTES = 12;

    /** A command's options keep their order, since a later one may replace an earlier. */
    private static final Pattern OPTION_NAME = Pattern.compile("(?<=\\." + Scenario.OPTION_TABLE + "\\.)[^.]+$");

    private final IdentityHashMap<byte[], String> contents = new IdentityHashMap<>();
    private final String program;

    Fingerprint() {
        this(Simulation.MODEL_VERSION);
    }

    Fingerprint(int modelVersion) {
        StringBuilder text = new StringBuilder("model " + modelVersion + " result " + ResultJson.FORMAT);
        PluginPath.ofEnvironment().files().forEach(file -> text.append(ofFile(file)));
        program = text.toString();
    }

    /** The scenario must have been set up, through inputs of its own. */
    synchronized String of(Scenario scenario) {
        StringBuilder text = new StringBuilder(program);
        List<Setting> settings = new ArrayList<>(scenario.settings());
        settings.sort(Comparator.comparing(
                setting -> OPTION_NAME.matcher(setting.key()).replaceFirst("")));
        for (Setting setting : settings) {
            text.append('\n').append(setting.key()).append('\0').append(setting.text());
        }
        for (byte[] file : scenario.inputs().used().values()) {
            text.append('\n').append(contents.computeIfAbsent(file, bytes -> hex(sha256().digest(bytes))));
        }
        return ofText(text.toString());
    }

    static String ofText(String text) {
        return hex(sha256().digest(text.getBytes(StandardCharsets.UTF_8)));
    }

    private static String ofFile(Path file) {
        try (DigestInputStream in = new DigestInputStream(Files.newInputStream(file), sha256())) {
            in.transferTo(OutputStream.nullOutputStream());
            return hex(in.getMessageDigest().digest());
        } catch (IOException e) {
            throw new InputException(Origin.of(file), "cannot be read (" + e.getMessage() + "); check the file");
        }
    }

    private static String hex(byte[] hash) {
        return HexFormat.of().formatHex(hash, 0, KEPT_BYTES);
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
