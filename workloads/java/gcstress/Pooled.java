package gcstress;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** pool=containers: a dead structure is emptied, and waits for the next of its size. */
final class Pooled<T> extends Structure<T> {
    private static final class Pool<T> {
        final ArrayDeque<T> spare = new ArrayDeque<>();
        int items;
        boolean reusing; // the structure that was made last
    }

    private final Plain<T> kind;
    private final List<Pool<T>> pools = new ArrayList<>(); // a workload has at most three sizes

    Pooled(Plain<T> kind) {
        this.kind = kind;
    }

    private Pool<T> poolOf(int items) {
        for (int i = 0; i < pools.size(); i++) {
            if (pools.get(i).items == items) {
                return pools.get(i);
            }
        }
        Pool<T> pool = new Pool<>();
        pool.items = items;
        pools.add(pool);
        return pool;
    }

    @Override
    long keptBytes(long items) {
        return kind.keptBytes(items);
    }

    @Override
    T create(Runner self, int items) {
        Pool<T> pool = poolOf(items);
        pool.reusing = !pool.spare.isEmpty();
        return pool.reusing ? pool.spare.pop() : kind.create(self, items);
    }

    @Override
    void fill(Runner self, T into, int items) {
        if (poolOf(items).reusing) {
            kind.refill(self, into, items);
        } else {
            kind.fill(self, into, items);
        }
    }

    @Override
    void sample(Runner self, T structure) {
        kind.sample(self, structure);
    }

    @Override
    void digest(Runner self, T structure) {
        kind.digest(self, structure);
    }

    @Override
    void retire(Runner self, T dead, int items) {
        if (dead != null) {
            kind.sample(self, dead);
            kind.clear(dead);
            poolOf(items).spare.push(dead);
        }
    }
}
