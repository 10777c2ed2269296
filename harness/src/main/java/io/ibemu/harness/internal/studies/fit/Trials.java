package io.ibemu.harness.internal.studies.fit;

import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.RealVector;

/**
 * The lags of the fitted points, from short runs on quiet hosts. A short run has more of its start and its end than the real one, so
 * each point is corrected by its gap to a long run.
 */
final class Trials {
    /** Large enough to rise above the steps of an event simulation. */
    private static final double SLOPE_STEP = 0.04;

    private final Replica replica;
    private final List<Point> points;
    private RealVector gaps;

    Trials(Replica replica, List<Point> points) {
        this.replica = replica;
        this.points = points;
        gaps = gapsAt(Turned.NONE);
    }

    /** Takes the gaps anew, once the dials have come far. */
    void correctAt(Turned turned) {
        gaps = gapsAt(turned);
    }

    RealVector lags(Turned turned) {
        return lags(List.of(turned)).get(0);
    }

    List<RealVector> lags(List<Turned> choices) {
        return replica
                .predict(
                        points,
                        Effort.TRIAL,
                        choices.stream().map(Turned::constants).toList())
                .stream()
                .map(figures -> lagsOf(figures).add(gaps))
                .toList();
    }

    /** What putting one dial elsewhere does to the lags. */
    RealVector change(Turned turned, Dial dial, double position) {
        return lags(position == 0 ? turned.without(dial) : turned.with(dial, position))
                .subtract(lags(turned));
    }

    double loss(Turned turned) {
        return Loss.of(lags(turned));
    }

    /** How the lags follow each of the smooth dials. */
    List<RealVector> slopes(Turned turned) {
        List<Dial> dials = turned.smooth();
        double[] steps = dials.stream()
                .mapToDouble(dial -> turned.at(dial) + SLOPE_STEP > dial.highest() ? -SLOPE_STEP : SLOPE_STEP)
                .toArray();
        List<RealVector> moved = lags(IntStream.range(0, steps.length)
                .mapToObj(i -> turned.with(dials.get(i), turned.at(dials.get(i)) + steps[i]))
                .toList());
        RealVector here = lags(turned);
        return IntStream.range(0, steps.length)
                .mapToObj(i -> moved.get(i).subtract(here).mapDivide(steps[i]))
                .toList();
    }

    /** Moves the smooth dials together, to where the loss is least. */
    Turned optimised(Turned start, int trials) {
        List<Dial> dials = start.smooth();
        Function<RealVector, Turned> place = at -> {
            Turned turned = start;
            for (int i = 0; i < dials.size(); i++) {
                turned = turned.with(dials.get(i), at.getEntry(i));
            }
            return turned;
        };
        Function<Turned, RealVector> coordinates = turned ->
                new ArrayRealVector(dials.stream().mapToDouble(turned::at).toArray());
        return place.apply(Loss.minimise(
                new Loss.Model() {
                    @Override
                    public RealVector lags(RealVector at) {
                        return Trials.this.lags(place.apply(at));
                    }

                    @Override
                    public List<RealVector> slopes(RealVector at) {
                        return Trials.this.slopes(place.apply(at));
                    }

                    @Override
                    public RealVector bounded(RealVector at) {
                        return coordinates.apply(place.apply(at));
                    }
                },
                coordinates.apply(start),
                trials));
    }

    private RealVector gapsAt(Turned turned) {
        return lagsOf(replica.predict(points, Effort.CHECK, turned.constants()))
                .subtract(lagsOf(replica.predict(points, Effort.TRIAL, turned.constants())));
    }

    private RealVector lagsOf(double[] figures) {
        return new ArrayRealVector(IntStream.range(0, figures.length)
                .mapToDouble(i -> points.get(i).lag(figures[i]))
                .toArray());
    }
}
