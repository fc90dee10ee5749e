/* An HTTP server on loopback that sends exactly what it is told to, however wrong. Other paths get a 404. */
#pragma once

#include <gio/gio.h>

typedef struct GbTestServer GbTestServer;

GbTestServer *gb_test_server_new (void);
void gb_test_server_free (GbTestServer *server);
/* With no slash at its end. */
const char *gb_test_server_get_url (const GbTestServer *server);

/* @head is the status, and any headers: "302 Found\r\nLocation: /a". If it is NULL the server says nothing,
 * and waits for the client to give up. The connection closes @n_withheld bytes before the end of @body. */
void gb_test_server_route (GbTestServer *server, const char *target, const char *head, GBytes *body,
                           gsize n_withheld);
/* The next @count requests get @head, which must outlive them, whatever they ask for. */
void gb_test_server_fail_next (GbTestServer *server, guint count, const char *head);
/* Cancels @cancellable when the next request arrives. */
void gb_test_server_cancel_on_request (GbTestServer *server, GCancellable *cancellable);
/* The targets that were requested since the last call, a line each. */
char *gb_test_server_take_log (GbTestServer *server);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbTestServer, gb_test_server_free)
