package io.ibemu.harness.internal.studies.fit;

import java.util.List;
import org.hipparchus.linear.ArrayRealVector;
import org.hipparchus.linear.MatrixUtils;
import org.hipparchus.linear.RealMatrix;
import org.hipparchus.linear.RealVector;
import org.hipparchus.linear.SingularValueDecomposition;

/** Lags that follow their slopes in straight lines: a guess at what dials can do, which takes no run. */
record Linear(RealVector start, List<RealVector> columns) implements Loss.Model {
    private static final int TRIALS = 30;

    /** A slope holds only so far. */
    private static final double FARTHEST = 5;

    /** How far to go along each slope for the least loss. */
    static RealVector steps(RealVector lags, List<RealVector> slopes) {
        return Loss.minimise(new Linear(lags, slopes), new ArrayRealVector(slopes.size()), TRIALS);
    }

    /** The lags that remain there. */
    static RealVector rest(RealVector lags, List<RealVector> slopes) {
        return new Linear(lags, slopes).lags(steps(lags, slopes));
    }

    /** The part of a change that no mix of the slopes makes. */
    static RealVector distinct(RealVector change, List<RealVector> slopes) {
        if (slopes.isEmpty()) {
            return change;
        }
        RealMatrix matrix = MatrixUtils.createRealMatrix(
                        slopes.stream().map(RealVector::toArray).toArray(double[][]::new))
                .transpose();
        return change.subtract(matrix.operate(
                new SingularValueDecomposition(matrix).getSolver().solve(change)));
    }

    @Override
    public RealVector lags(RealVector at) {
        RealVector lags = start;
        for (int i = 0; i < columns.size(); i++) {
            lags = lags.combine(1, at.getEntry(i), columns.get(i));
        }
        return lags;
    }

    @Override
    public List<RealVector> slopes(RealVector at) {
        return columns;
    }

    @Override
    public RealVector bounded(RealVector at) {
        return at.map(step -> Math.max(-FARTHEST, Math.min(FARTHEST, step)));
    }
}
