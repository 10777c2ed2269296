package io.ibemu.harness.internal.results.findings;

import io.ibemu.harness.internal.results.FindingKind;
import io.ibemu.harness.internal.results.RunFinding;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The places that one workload's flows blame. Like ones are told as one finding, under the worst of them. */
final class Culprits {
    private final String workload;
    private final Wording wording;
    private final Map<LinkTrouble, Set<Link>> links = new EnumMap<>(LinkTrouble.class);

    /** By their links, since flows from many switches find the same. */
    private final Map<List<Link>, LinkSet> sets = new LinkedHashMap<>();

    /** The worst at each link. */
    private final Map<Link, Restraint> restraints = new LinkedHashMap<>();

    /** By their places, since each adapter of a host reports the host's cores. */
    private final Map<FindingKind, Map<String, Limit>> limits = new LinkedHashMap<>();

    Culprits(String workload, Wording wording) {
        this.workload = workload;
        this.wording = wording;
    }

    /** Returns the share of the time for which the link had that trouble. */
    double blame(LinkTrouble trouble, Link link) {
        links.computeIfAbsent(trouble, unused -> new LinkedHashSet<>()).add(link);
        return trouble.share(link);
    }

    /** Returns the share of the time for which its links were sending. */
    double blame(LinkSet set) {
        sets.putIfAbsent(set.links, set);
        return set.busy;
    }

    void blame(Restraint restraint) {
        restraints.merge(restraint.link(), restraint, (a, b) -> b.share() > a.share() ? b : a);
    }

    void blame(Limit limit) {
        limits.computeIfAbsent(limit.kind(), unused -> new LinkedHashMap<>()).putIfAbsent(limit.where(), limit);
    }

    List<RunFinding> findings() {
        List<RunFinding> findings = new ArrayList<>();
        for (Map.Entry<LinkTrouble, Set<Link>> places : links.entrySet()) {
            findings.add(tell(places.getKey(), places.getValue()));
        }
        if (!sets.isEmpty()) {
            findings.add(tellSets());
        }
        if (!restraints.isEmpty()) {
            findings.add(tellRestraints());
        }
        for (Map<String, Limit> places : limits.values()) {
            findings.add(tell(places.values()));
        }
        return findings;
    }

    private RunFinding tell(LinkTrouble trouble, Set<Link> places) {
        List<Link> worstFirst = new ArrayList<>(places);
        worstFirst.sort((a, b) -> Double.compare(trouble.share(b), trouble.share(a)));
        Link worst = worstFirst.get(0);
        return new RunFinding(
                trouble.kind,
                wording.name(worst),
                wording.message(trouble, worst) + Wording.alike(worstFirst, wording::name),
                trouble.isExpected() ? RunFinding.Severity.INFO : RunFinding.Severity.WARNING,
                Wording.rounded(trouble.share(worst)),
                List.of(workload));
    }

    private RunFinding tellSets() {
        List<LinkSet> worstFirst = new ArrayList<>(sets.values());
        worstFirst.sort((a, b) -> Double.compare(b.busy, a.busy));
        LinkSet worst = worstFirst.get(0);
        return new RunFinding(
                FindingKind.LINK,
                wording.spread.name(worst),
                wording.spread.message(worst) + Wording.alike(worstFirst, wording.spread::name),
                RunFinding.Severity.WARNING,
                Wording.rounded(worst.busy),
                List.of(workload),
                wording.spread.members(worst));
    }

    private RunFinding tellRestraints() {
        List<Restraint> worstFirst = new ArrayList<>(restraints.values());
        worstFirst.sort((a, b) -> Double.compare(b.share(), a.share()));
        Restraint worst = worstFirst.get(0);
        return new RunFinding(
                FindingKind.CONGESTION_CONTROL,
                wording.name(worst.link()),
                ControlWording.message(worst, wording) + Wording.alike(worstFirst, each -> wording.name(each.link())),
                RunFinding.Severity.WARNING,
                Wording.rounded(worst.share()),
                List.of(workload));
    }

    private RunFinding tell(Collection<Limit> places) {
        List<Limit> worstFirst = new ArrayList<>(places);
        worstFirst.sort((a, b) -> Double.compare(b.share(), a.share()));
        Limit worst = worstFirst.get(0);
        return new RunFinding(
                worst.kind(),
                worst.where(),
                worst.message() + Wording.alike(worstFirst, Limit::where),
                RunFinding.Severity.WARNING,
                Wording.rounded(worst.share()),
                List.of(workload));
    }
}
