package io.ibemu.harness.internal.studies.tune;

import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunResult;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Something that an administrator can set, with no new hardware or driver.
 *
 * @param kinds the findings that point to it
 * @param inUse whether a run has the part that it acts on
 * @param positions what to try, the mildest first
 */
record Knob(Set<FindingKind> kinds, Predicate<RunResult> inUse, List<Change> positions) {}
