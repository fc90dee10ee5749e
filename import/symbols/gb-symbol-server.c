#include "import/symbols/gb-symbol-server.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <libsoup/soup.h>

#include "config.h"
#include "import/symbols/gb-symbol-store.h"
#include "model/base/gb-text.h"

#define DEFAULT_TIMEOUT_S 30
#define MISS_KEPT_FOR_S (G_GINT64_CONSTANT (6) * 60 * 60)
#define OUTAGE_KEPT_FOR_US (G_GINT64_CONSTANT (60) * G_USEC_PER_SEC)
#define MAX_DOWNLOAD_BYTES (G_GUINT64_CONSTANT (32) << 30)
#define BLOCK_BYTES ((gsize) 256 << 10)

typedef enum
{
  REPLY_FILE,
  REPLY_ABSENT,
  REPLY_REFUSED, /* another name may fare better: some hosts answer 403 for whatever they lack */
  REPLY_BROKEN,
  REPLY_UNREACHABLE,
} Reply;

struct GbSymbolServers
{
  gboolean use_network;
  gboolean retry_misses;
  guint timeout_s;
  char *misses_folder; /* an empty file for each miss, with its date */
  GMutex lock;
  GHashTable
    *outages; /* from a server's address to the time of its failure, so each module need not wait for it */
};

GbSymbolServers *
gb_symbol_servers_new (const GbSymbolOptions *options)
{
  GbSymbolServers *servers = g_new0 (GbSymbolServers, 1);

  servers->use_network = options->use_network;
  servers->retry_misses = options->retry_misses;
  servers->timeout_s = options->timeout_s > 0 ? options->timeout_s : DEFAULT_TIMEOUT_S;
  servers->misses_folder = g_build_filename (g_get_user_cache_dir (), "goldbar", "symbol-misses", NULL);
  servers->outages = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_mutex_init (&servers->lock);
  return servers;
}

void
gb_symbol_servers_free (GbSymbolServers *servers)
{
  g_free (servers->misses_folder);
  g_hash_table_unref (servers->outages);
  g_mutex_clear (&servers->lock);
  g_free (servers);
}

static gboolean
is_down (GbSymbolServers *servers, const char *url)
{
  g_mutex_lock (&servers->lock);

  const gint64 *since_us = g_hash_table_lookup (servers->outages, url);
  gboolean is_recent = since_us != NULL && g_get_monotonic_time () - *since_us < OUTAGE_KEPT_FOR_US;

  g_mutex_unlock (&servers->lock);
  return is_recent;
}

static void
remember_outage (GbSymbolServers *servers, const char *url)
{
  gint64 now_us = g_get_monotonic_time ();

  g_mutex_lock (&servers->lock);
  g_hash_table_insert (servers->outages, g_strdup (url), g_memdup2 (&now_us, sizeof now_us));
  g_mutex_unlock (&servers->lock);
}

static char *
get_miss_path (const GbSymbolServers *servers, const char *url, const GbSymbolQuery *query)
{
  g_autofree char *key = g_strjoin ("/", url, query->name, query->id, NULL);
  g_autofree char *name = g_compute_checksum_for_string (G_CHECKSUM_SHA1, key, -1);

  return g_build_filename (servers->misses_folder, name, NULL);
}

static gboolean
is_recent_miss (const char *miss_path)
{
  GStatBuf status;

  return g_stat (miss_path, &status) == 0 &&
         ABS (g_get_real_time () / G_USEC_PER_SEC - status.st_mtime) < MISS_KEPT_FOR_S;
}

static void
remember_miss (const GbSymbolServers *servers, const char *miss_path)
{
  g_mkdir_with_parents (servers->misses_folder, 0700);
  gb_symbol_store_sweep (servers->misses_folder, "", MISS_KEPT_FOR_S);
  g_file_set_contents_full (miss_path, "", 0, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

static const char *
get_variable (const char *name)
{
  g_autofree char *upper = g_ascii_strup (name, -1);
  const char *value = gb_text_is_empty (g_getenv (name)) ? g_getenv (upper) : g_getenv (name);

  return gb_text_is_empty (value) ? NULL : value;
}

/* GIO's own resolver follows the desktop's settings, and may not heed the variables. */
static void
apply_proxy_variables (SoupSession *session)
{
  static const char *const schemes[][2] = { { "http", "http_proxy" }, { "https", "https_proxy" } };
  const char *no_proxy = get_variable ("no_proxy");
  g_auto (GStrv) direct_hosts =
    g_regex_split_simple ("[, ]+", no_proxy != NULL ? no_proxy : "", G_REGEX_RAW, 0);
  g_autoptr (GProxyResolver) resolver = g_simple_proxy_resolver_new (NULL, direct_hosts);

  for (gsize i = 0; i < G_N_ELEMENTS (schemes); i++)
    {
      const char *proxy = get_variable (get_variable (schemes[i][1]) != NULL ? schemes[i][1] : "all_proxy");

      if (proxy == NULL)
        continue;

      g_autofree char *uri = g_strconcat (strstr (proxy, "://") != NULL ? "" : "http://", proxy, NULL);

      if (g_strcmp0 (no_proxy, "*") != 0)
        g_simple_proxy_resolver_set_uri_proxy (G_SIMPLE_PROXY_RESOLVER (resolver), schemes[i][0], uri);
      soup_session_set_proxy_resolver (session, resolver);
    }
}

static gboolean
refuse_cut_off (GError **error)
{
  return gb_symbol_refuse (error, _ ("cut off: the connection closed before the end of the file"));
}

/* 0 if it is not known. */
static guint64
get_promised_bytes (SoupMessage *message)
{
  SoupMessageHeaders *headers = soup_message_get_response_headers (message);

  return soup_message_headers_get_list (headers, "Content-Encoding") == NULL
           ? (guint64) soup_message_headers_get_content_length (headers)
           : 0;
}

static gboolean
receive (GInputStream *in, guint64 promised_bytes, const char *path, GCancellable *cancellable,
         GError **error)
{
  g_autoptr (GFile) target = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) out = g_file_create (target, G_FILE_CREATE_NONE, cancellable, error);
  g_autofree guint8 *block = g_malloc (BLOCK_BYTES);
  guint64 done_bytes = 0;

  if (out == NULL)
    return FALSE;
  for (gssize count; (count = g_input_stream_read (in, block, BLOCK_BYTES, cancellable, error)) != 0;)
    {
      if (count < 0 ||
          !g_output_stream_write_all (G_OUTPUT_STREAM (out), block, (gsize) count, NULL, cancellable, error))
        return FALSE;
      done_bytes += (guint64) count;
      if (done_bytes > MAX_DOWNLOAD_BYTES)
        return gb_symbol_refuse (error, _ ("the download is larger than any symbol file"));
    }
  /* libsoup does not notice this when the server said that it would close the connection. */
  if (done_bytes < promised_bytes)
    return refuse_cut_off (error);
  return g_output_stream_close (G_OUTPUT_STREAM (out), cancellable, error);
}

/* Only with REPLY_FILE is there a file at *@path, and no error. */
static Reply
download (SoupSession *session, GUri *uri, const GbSymbolSearch *search, char **path, GError **error)
{
  GCancellable *cancellable = search->query.cancellable;
  g_autoptr (SoupMessage) message = soup_message_new_from_uri (SOUP_METHOD_GET, uri);
  g_autoptr (GInputStream) in = soup_session_send (session, message, cancellable, error);
  guint status = soup_message_get_status (message);

  if (in == NULL)
    return status == SOUP_STATUS_NONE ? REPLY_UNREACHABLE : REPLY_BROKEN;
  if (status == SOUP_STATUS_NOT_FOUND || status == SOUP_STATUS_GONE)
    {
      g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("not found"));
      return REPLY_ABSENT;
    }
  if (status != SOUP_STATUS_OK)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("the server answered %u (%s)"), status,
                   soup_status_get_phrase (status));
      return status == SOUP_STATUS_FORBIDDEN ? REPLY_REFUSED : REPLY_BROKEN;
    }
  *path = gb_symbol_search_reserve_path (search);
  if (receive (in, get_promised_bytes (message), *path, cancellable, error))
    return REPLY_FILE;
  g_unlink (*path);
  if (g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
    {
      g_clear_error (error);
      refuse_cut_off (error);
    }
  return REPLY_BROKEN;
}

/* Keeps the query, which may hold an access token. */
static GUri *
locate (GUri *root, const GbSymbolQuery *query, const char *file_name)
{
  g_autofree char *folder = g_uri_escape_string (query->name, NULL, FALSE);
  g_autofree char *name = g_uri_escape_string (file_name, NULL, FALSE);
  g_autofree char *path = g_build_path ("/", "/", g_uri_get_path (root), folder, query->id, name, NULL);

  return soup_uri_copy (root, SOUP_URI_PATH, path, SOUP_URI_NONE);
}

/* People paste these lines into bug reports. */
static char *
show_without_secrets (GUri *uri)
{
  return g_uri_to_string_partial (uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY);
}

static Reply
ask (SoupSession *session, GUri *root, const char *file_name, gboolean is_pointer, GbSymbolSearch *search)
{
  g_autoptr (GUri) uri = locate (root, &search->query, file_name);
  g_autofree char *place = show_without_secrets (uri);
  g_autofree char *path = NULL;
  g_autoptr (GError) error = NULL;
  Reply reply = download (session, uri, search, &path, &error);

  if (reply != REPLY_FILE)
    gb_symbol_search_note_error (search, place, error);
  else if (!is_pointer)
    gb_symbol_search_try_temporary (search, path, place);
  else
    {
      gb_symbol_search_try_pointer (search, path, place, NULL);
      g_unlink (path);
    }
  return reply;
}

/* Each search has a session of its own, as sessions before libsoup 3.2 belong to one thread. */
static void
ask_for_each_name (GbSymbolServers *servers, const char *url, GUri *root, const char *miss_path,
                   GbSymbolSearch *search)
{
  const char *const names[] = { search->query.name, search->query.compressed_name, "file.ptr" };
  g_autoptr (GMainContext) context = g_main_context_new ();
  Reply reply = REPLY_ABSENT;
  gsize n_absent = 0;

  g_main_context_push_thread_default (context);

  SoupSession *session =
    soup_session_new_with_options ("timeout", servers->timeout_s, "user-agent", "Goldbar/" GB_VERSION, NULL);

  apply_proxy_variables (session);
  for (gsize i = 0; i < G_N_ELEMENTS (names) && reply < REPLY_BROKEN && !gb_symbol_search_is_over (search);
       i++)
    {
      reply = ask (session, root, names[i], i + 1 == G_N_ELEMENTS (names), search);
      n_absent += reply == REPLY_ABSENT;
    }
  soup_session_abort (session);
  g_object_unref (session);
  while (g_main_context_iteration (context, FALSE))
    continue;
  g_main_context_pop_thread_default (context);

  if (n_absent == G_N_ELEMENTS (names))
    remember_miss (servers, miss_path);
  else if (search->result->state == GB_SYMBOLS_LOADED)
    g_unlink (miss_path);
  else if (reply == REPLY_UNREACHABLE && !gb_symbol_search_is_over (search))
    remember_outage (servers, url);
}

void
gb_symbol_servers_search (GbSymbolServers *servers, const char *url, GbSymbolSearch *search)
{
  g_autoptr (GUri) root = g_uri_parse (url, SOUP_HTTP_URI_FLAGS, NULL);
  g_autofree char *place = root != NULL ? show_without_secrets (root) : g_strdup (url);
  g_autofree char *miss_path = get_miss_path (servers, url, &search->query);

  if (root == NULL || gb_text_is_empty (g_uri_get_host (root)))
    gb_symbol_search_note (search, place, _ ("not a valid address"));
  else if (!servers->use_network)
    gb_symbol_search_note (search, place, _ ("not asked, as downloads are off"));
  else if (!servers->retry_misses && is_recent_miss (miss_path))
    gb_symbol_search_note (search, place, _ ("not asked, as it lacked this file a short while ago"));
  else if (is_down (servers, url))
    gb_symbol_search_note (search, place, _ ("not asked, as it could not be reached a moment ago"));
  else
    ask_for_each_name (servers, url, root, miss_path, search);
}
