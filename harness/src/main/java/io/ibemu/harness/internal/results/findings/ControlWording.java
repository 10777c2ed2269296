package io.ibemu.harness.internal.results.findings;

import io.ibemu.core.subnet.CongestionControl;
import io.ibemu.harness.internal.results.Share;
import java.util.Collection;
import java.util.List;

/** The words of findings about congestion control. */
final class ControlWording {
    private ControlWording() {}

    static String message(Restraint restraint, Wording wording) {
        Link link = restraint.link();
        String throttled =
                wording.end(restraint.sender()) + " was throttled " + Share.percent(restraint.share()) + " of the time";
        String sending = "was sending only " + Share.percent(link.busy) + " of the time";
        List<CongestionControl.Level> levels = restraint.settings().throttling().levels();
        boolean hasFloor = levels.stream().anyMatch(level -> level.least() > 0);
        boolean neverFalls = levels.stream().anyMatch(level -> level.increase() > 0 && level.timerPs() == 0);
        String timer = neverFalls
                ? "set cc_ca_cong_setting_ccti_timer above 0, since without it no sender speeds up again"
                : "lower cc_ca_cong_setting_ccti_timer";
        if (restraint.settings().throttling().table().get(0).multiplier() > 0) {
            return throttled + ", and this link " + sending
                    + "; the first entry of cc_cct has a gap, which holds even without congestion, so make it 0:0";
        }
        if (restraint.becns() == 0) {
            return throttled + " without having had a BECN, and its link " + sending + "; "
                    + (hasFloor ? "lower cc_ca_cong_setting_ccti_min" : timer);
        }
        boolean marksVictims = restraint.settings().marking().victimPorts().contains(link.port.number());
        return "this link marked " + Wording.count(link.marks, "packet") + " and " + sending + ", while " + throttled
                + " by " + Wording.count(restraint.becns(), "BECN") + "; the parameters hold senders back too far, so "
                + timer + (hasFloor ? ", lower cc_ca_cong_setting_ccti_min" : "")
                + ", lower cc_ca_cong_setting_ccti_increase, shorten the gaps of cc_cct, or mark less: raise"
                + " cc_sw_cong_setting_marking_rate or lower cc_sw_cong_setting_threshold"
                + (marksVictims ? ", or take this port out of cc_sw_cong_setting_victim_mask" : "");
    }

    /** Evidence to add to that of full links. */
    static String marks(long packets) {
        return packets == 0 ? "" : ", and congestion control marked " + Wording.count(packets, "packet") + " here";
    }

    /** A last line for an incast that held up workloads which have no part in it. */
    static String remedy(Collection<String> victims) {
        return "\nits queues reached back to " + victims.iterator().next()
                + (victims.size() > 1 ? " and " + (victims.size() - 1) + " more" : "")
                + ", whose flows do not end there; congestion_control in opensm.conf would slow only the senders that fill it";
    }
}
