/* The steps that only a server has: waiting until it is ready, and stopping it. */
#pragma once

#include "harness/runtimes/command/worker/child.h"
#include "harness/runtimes/command/worker/watch.h"

#define SERVER_PATIENCE_S 120

/* A server that has put itself in the background is still running. */
bool server_is_running(const Child *server);

/* Waits until one of its processes listens on a socket. Returns false if it ends first, or takes
 * longer than SERVER_PATIENCE_S. It makes no connection, which the server might count or log. */
bool server_await_listening(const Child *server, Watch *watch);
/* Many servers listen before they have loaded their data, so this waits until it has calmed down.
 */
void server_await_calm(Watch *watch);

void server_stop(void);
