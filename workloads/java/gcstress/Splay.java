package gcstress;

/** A splay tree under constant restructuring, with a payload at each node. */
final class Splay extends Runner {
    private static final long NODE_BYTES = Logical.shape(3, Logical.WORD_BYTES) + Parts.PAYLOAD_BYTES;

    private static final class Node {
        Node left, right;
        Parts.Payload payload;
        long key;

        Node child(boolean onRight) {
            return onRight ? right : left;
        }

        void setChild(boolean onRight, Node child) {
            if (onRight) {
                right = child;
            } else {
                left = child;
            }
        }

        /** Keys are unsigned, as in C. */
        boolean isBelow(long other) {
            return Long.compareUnsigned(key, other) < 0;
        }
    }

    private final long nodes;
    private final Node spare = new Node();
    private Node root;

    Splay(Work work) {
        nodes = Math.max(1, work.liveShare() / NODE_BYTES);
    }

    private Node splay(Node from, long key) {
        Node top = from, leftEnd = spare, rightEnd = spare;
        while (top.key != key) {
            boolean side = top.isBelow(key);
            Node child = top.child(side);
            if (child == null) {
                break;
            }
            if (child.key != key && child.isBelow(key) == side) {
                top.setChild(side, child.child(!side));
                child.setChild(!side, top);
                top = child;
                if (top.child(side) == null) {
                    break;
                }
            }
            if (side) {
                leftEnd.right = top;
                leftEnd = top;
            } else {
                rightEnd.left = top;
                rightEnd = top;
            }
            top = top.child(side);
        }
        leftEnd.right = top.left;
        rightEnd.left = top.right;
        top.left = spare.right;
        top.right = spare.left;
        spare.left = spare.right = null;
        return top;
    }

    private void insert() {
        Parts.Payload payload = Parts.payload(this);
        Node node = new Node();
        node.key = nextRandom();
        node.payload = payload;
        objects++;
        if (root != null) {
            Node near = splay(root, node.key);
            boolean side = near.isBelow(node.key);
            node.setChild(side, near.child(side));
            node.setChild(!side, near);
            near.setChild(side, null);
        }
        root = node;
    }

    private void removeOne() {
        Node gone = splay(root, nextRandom());
        root = gone.right;
        if (gone.left != null) {
            root = splay(gone.left, -1L);
            root.right = gone.right;
        }
        note(gone.key);
    }

    @Override
    void iterate(long iterations) {
        for (long i = 0; i < iterations; i++) {
            insert();
            removeOne();
        }
    }

    @Override
    void begin() {
        for (long i = 0; i < nodes; i++) {
            insert();
        }
    }

    private void digest(Node from) {
        for (Node node = from; node != null; node = node.right) {
            digest(node.left);
            note(node.key);
            Parts.digest(this, node.payload);
        }
    }

    @Override
    void finish() {
        digest(root);
    }

    @Override
    void holdPeak() {
        insert();
    }
}
