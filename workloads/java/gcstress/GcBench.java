package gcstress;

/** Binary trees, built top down and bottom up, beside a long-lived tree and arrays of numbers. */
final class GcBench extends Runner {
    private static final int MIN_DEPTH = 4, MAX_DEPTH = 16;
    private static final int DEPTHS = (MAX_DEPTH - MIN_DEPTH) / 2 + 1;
    private static final long NODE_BYTES = Logical.shape(2, 8);
    private static final long MAX_NUMBERS = 500000;

    private static final class Node {
        final long label;
        Node left, right;

        Node(long label, Node left, Node right) {
            this.label = label;
            this.left = left;
            this.right = right;
        }
    }

    private final long liveBytes;
    private Node longLived, newest;
    private Ring<long[]> arrays;
    private long step;

    GcBench(Work work) {
        liveBytes = work.liveShare();
    }

    private static long nodesIn(int depth) {
        return (2L << depth) - 1;
    }

    private Node leaf() {
        return new Node(objects++, null, null);
    }

    private void populate(Node node, int depth) {
        node.left = leaf();
        node.right = leaf();
        if (depth > 1) {
            populate(node.left, depth - 1);
            populate(node.right, depth - 1);
        }
    }

    private Node buildTopDown(int depth) {
        Node root = leaf();
        if (depth > 0) {
            populate(root, depth);
        }
        return root;
    }

    private Node buildBottomUp(int depth) {
        if (depth == 0) {
            return leaf();
        }
        Node left = buildBottomUp(depth - 1);
        Node right = buildBottomUp(depth - 1);
        return new Node(objects++, left, right);
    }

    private void buildAndDrop(int depth, boolean bottomUp) {
        newest = bottomUp ? buildBottomUp(depth) : buildTopDown(depth);
        long turns = nextRandom();
        for (Node node = newest; node != null; turns <<= 1) {
            note(node.label);
            node = turns < 0 ? node.right : node.left;
        }
        newest = null;
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++, step++) {
            int depth = MIN_DEPTH + 2 * (int) (step / 2 % DEPTHS);
            for (long trees = nodesIn(MAX_DEPTH) / nodesIn(depth); trees > 0; trees--) {
                buildAndDrop(depth, step % 2 == 1);
            }
        }
    }

    @Override
    void begin() {
        int depth = 0;
        while (nodesIn(depth + 1) * NODE_BYTES <= liveBytes / 2) {
            depth++;
        }
        long numbers = Math.max(0, liveBytes - nodesIn(depth) * NODE_BYTES) / Long.BYTES;
        longLived = buildTopDown(depth);
        arrays = new Ring<>(this, Math.max(1, numbers / MAX_NUMBERS));
        for (long i = 0; i < arrays.length; i++) {
            long[] array = new long[(int) Math.min(numbers, MAX_NUMBERS)];
            for (int word = 0; word < array.length; word++) {
                array[word] = nextRandom();
            }
            arrays.set(i, array);
        }
        objects += arrays.length;
    }

    private void digest(Node root) {
        for (Node node = root; node != null; node = node.right) {
            note(node.label);
            digest(node.left);
        }
    }

    @Override
    void finish() {
        digest(longLived);
        for (long i = 0; i < arrays.length; i++) {
            for (long number : arrays.get(i)) {
                note(number);
            }
        }
    }

    @Override
    void holdPeak() {
        newest = buildTopDown(MAX_DEPTH);
    }
}
