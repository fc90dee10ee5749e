#include "tests/symbols/gb-test-server.h"

struct GbTestServer
{
  GSocket *socket;
  GCancellable *stop;
  GThread *thread;
  char *url;
  GMutex lock;
  GHashTable *replies; /* GBytes */
  GString *log;
  guint n_failures;
  const char *failure_head;
  GCancellable *client_cancellable;
};

static GBytes *
find_reply (GbTestServer *server, const char *request)
{
  static const char absent[] = "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n";
  g_auto (GStrv) words = g_strsplit (request, " ", 3);
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->lock);
  GBytes *reply = g_hash_table_lookup (server->replies, words[1]);

  g_string_append_printf (server->log, "%s\n", words[1]);
  g_cancellable_cancel (g_steal_pointer (&server->client_cancellable));
  if (server->n_failures > 0)
    {
      char *failure = g_strdup_printf ("HTTP/1.1 %s\r\nConnection: close\r\n\r\nSorry", server->failure_head);

      server->n_failures--;
      return g_bytes_new_take (failure, strlen (failure));
    }
  return reply != NULL ? g_bytes_ref (reply) : g_bytes_new_static (absent, strlen (absent));
}

static void
answer (GbTestServer *server, GSocket *socket)
{
  g_autoptr (GString) request = g_string_new (NULL);
  char block[1024];

  while (strstr (request->str, "\r\n\r\n") == NULL)
    {
      gssize count = g_socket_receive (socket, block, sizeof block, server->stop, NULL);

      if (count <= 0)
        return;
      g_string_append_len (request, block, count);
    }

  g_autoptr (GBytes) reply = find_reply (server, request->str);
  g_autoptr (GSocketConnection) connection = g_socket_connection_factory_create_connection (socket);

  if (g_bytes_get_size (reply) == 0)
    g_socket_receive (socket, block, sizeof block, server->stop, NULL);
  else
    g_output_stream_write_all (g_io_stream_get_output_stream (G_IO_STREAM (connection)),
                               g_bytes_get_data (reply, NULL), g_bytes_get_size (reply), NULL, server->stop,
                               NULL);
}

static gpointer
serve (gpointer data)
{
  GbTestServer *server = data;

  for (GSocket *socket; (socket = g_socket_accept (server->socket, server->stop, NULL)) != NULL;
       g_object_unref (socket))
    answer (server, socket);
  return NULL;
}

GbTestServer *
gb_test_server_new (void)
{
  GbTestServer *server = g_new0 (GbTestServer, 1);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);

  server->socket = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL);
  g_assert_true (g_socket_bind (server->socket, any_port, FALSE, NULL));
  g_assert_true (g_socket_listen (server->socket, NULL));

  g_autoptr (GSocketAddress) address = g_socket_get_local_address (server->socket, NULL);

  server->url =
    g_strdup_printf ("http://127.0.0.1:%u", g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (address)));
  server->stop = g_cancellable_new ();
  server->replies = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  server->log = g_string_new (NULL);
  g_mutex_init (&server->lock);
  server->thread = g_thread_new ("server", serve, server);
  return server;
}

void
gb_test_server_free (GbTestServer *server)
{
  g_cancellable_cancel (server->stop);
  g_thread_join (server->thread);
  g_object_unref (server->stop);
  g_object_unref (server->socket);
  g_hash_table_unref (server->replies);
  g_string_free (server->log, TRUE);
  g_mutex_clear (&server->lock);
  g_free (server->url);
  g_free (server);
}

const char *
gb_test_server_get_url (const GbTestServer *server)
{
  return server->url;
}

void
gb_test_server_route (GbTestServer *server, const char *target, const char *head, GBytes *body,
                      gsize n_withheld)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->lock);
  GString *reply = g_string_new (NULL);
  gsize size = 0;
  const char *data = body != NULL ? g_bytes_get_data (body, &size) : "";

  if (head != NULL)
    g_string_printf (reply, "HTTP/1.1 %s\r\nConnection: close\r\nContent-Length: %" G_GSIZE_FORMAT "\r\n\r\n",
                     head, size);
  g_string_append_len (reply, data, (gssize) (size - n_withheld));
  g_hash_table_insert (server->replies, g_strdup (target), g_string_free_to_bytes (reply));
}

void
gb_test_server_fail_next (GbTestServer *server, guint count, const char *head)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->lock);

  server->n_failures = count;
  server->failure_head = head;
}

void
gb_test_server_cancel_on_request (GbTestServer *server, GCancellable *cancellable)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->lock);

  server->client_cancellable = cancellable;
}

char *
gb_test_server_take_log (GbTestServer *server)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&server->lock);
  char *log = g_strdup (server->log->str);

  g_string_truncate (server->log, 0);
  return log;
}
