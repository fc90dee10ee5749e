#include "import/symbols/gb-symbol-server.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "import/symbols/gb-download.h"
#include "import/symbols/gb-symbol-store.h"
#include "model/base/gb-text.h"

#define DEFAULT_TIMEOUT_S 30
#define MISS_KEPT_FOR_S (G_GINT64_CONSTANT (6) * 60 * 60)
#define OUTAGE_KEPT_FOR_S G_GINT64_CONSTANT (60)
#define MAX_OUTAGE_S (G_GINT64_CONSTANT (60) * 60)
#define MAX_RETRIES 3
#define FIRST_PAUSE_MS G_GINT64_CONSTANT (250)
/* If a server asks for a longer pause, do not wait; skip it until then. */
#define MAX_PAUSE_S 60

enum
{
  HTTP_FORBIDDEN = 403,
  HTTP_NOT_FOUND = 404,
  HTTP_GONE = 410,
  HTTP_TOO_MANY_REQUESTS = 429,
  HTTP_INTERNAL_ERROR = 500,
};

typedef enum
{
  REPLY_FILE,
  REPLY_ABSENT,
  REPLY_REFUSED, /* another name may fare better: some hosts answer 403 for whatever they lack */
  REPLY_BROKEN,
  REPLY_UNREACHABLE,
} Reply;

typedef struct
{
  gint64 until_us;
  char cause[256];
} Outage;

struct GbSymbolServers
{
  gboolean use_network;
  gboolean retry_misses;
  guint timeout_s;
  char *misses_folder; /* an empty file for each miss, with its date */
  GMutex lock;
  /* Server address -> Outage, so that every module does not wait for a server that is down. */
  GHashTable *outages;
};

/* The requests for one file to one server. */
typedef struct
{
  GbSymbolSearch *search;
  GbDownloader *downloader;
  GUri *root;
  GbHttpAnswer answer; /* the last */
  Outage outage;
} Visit;

typedef struct
{
  const char *folder;
  const char *id;
  const char *name;
  gboolean is_pointer;
} Spelling;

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

/* NULL if the server may be asked. */
static char *
describe_outage (GbSymbolServers *servers, const char *url)
{
  g_autoptr (GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new (&servers->lock);
  const Outage *outage = g_hash_table_lookup (servers->outages, url);

  return outage != NULL && g_get_monotonic_time () < outage->until_us
           ? g_strdup_printf ("%s (%s)", _ ("not asked, as it was busy or could not be reached a moment ago"),
                              outage->cause)
           : NULL;
}

static void
remember_outage (GbSymbolServers *servers, const char *url, const Visit *visit)
{
  Outage *outage = g_memdup2 (&visit->outage, sizeof *outage);

  outage->until_us = g_get_monotonic_time () +
                     CLAMP (visit->answer.retry_after_s, OUTAGE_KEPT_FOR_S, MAX_OUTAGE_S) * G_USEC_PER_SEC;
  g_mutex_lock (&servers->lock);
  g_hash_table_insert (servers->outages, g_strdup (url), outage);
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

static gboolean
is_worth_retrying (guint status)
{
  return status == HTTP_TOO_MANY_REQUESTS || status / 100 == 5;
}

/* An internal error may be about one file, while the other failures are the server's. */
static Reply
judge_failure (guint status)
{
  if (status == HTTP_NOT_FOUND || status == HTTP_GONE)
    return REPLY_ABSENT;
  if (status == 0 || (is_worth_retrying (status) && status != HTTP_INTERNAL_ERROR))
    return REPLY_UNREACHABLE;
  return status == HTTP_FORBIDDEN ? REPLY_REFUSED : REPLY_BROKEN;
}

/* Only with REPLY_FILE is there a file at @path, and no error. */
static Reply
download (Visit *visit, const char *url, const char *path, GError **error)
{
  const GbHttpAnswer *answer = &visit->answer;

  for (guint n_retries = 0; !gb_downloader_fetch (visit->downloader, url, path, &visit->answer, error);
       n_retries++)
    {
      if (!is_worth_retrying (answer->status) || n_retries == MAX_RETRIES ||
          answer->retry_after_s > MAX_PAUSE_S ||
          !gb_downloader_pause (visit->downloader,
                                MAX (answer->retry_after_s * 1000, FIRST_PAUSE_MS << n_retries)))
        return judge_failure (answer->status);
      g_clear_error (error);
    }
  return REPLY_FILE;
}

/* Keeps the query, which may hold an access token. */
static GUri *
locate (GUri *root, const Spelling *spelling)
{
  g_autofree char *folder = g_uri_escape_string (spelling->folder, NULL, FALSE);
  g_autofree char *name = g_uri_escape_string (spelling->name, NULL, FALSE);
  g_autofree char *path = g_build_path ("/", "/", g_uri_get_path (root), folder, spelling->id, name, NULL);

  return g_uri_build (G_URI_FLAGS_ENCODED, g_uri_get_scheme (root), g_uri_get_userinfo (root),
                      g_uri_get_host (root), g_uri_get_port (root), path, g_uri_get_query (root), NULL);
}

/* People paste these lines into bug reports. */
static char *
show_without_secrets (GUri *uri)
{
  return g_uri_to_string_partial (uri, G_URI_HIDE_USERINFO | G_URI_HIDE_QUERY);
}

static Reply
ask (Visit *visit, GUri *uri, gboolean is_pointer)
{
  GbSymbolSearch *search = visit->search;
  g_autofree char *url = g_uri_to_string (uri);
  g_autofree char *place = show_without_secrets (uri);
  g_autofree char *path = gb_symbol_search_reserve_path (search);
  g_autoptr (GError) error = NULL;
  Reply reply = download (visit, url, path, &error);

  if (reply == REPLY_UNREACHABLE)
    g_strlcpy (visit->outage.cause, error->message, sizeof visit->outage.cause);
  if (reply == REPLY_ABSENT)
    gb_symbol_search_note (search, place, _ ("not found"));
  else if (reply != REPLY_FILE)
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

/* Windows ignores case, but a store on a Unix host or in a bucket does not. Some have only their names in
 * lower case, and others the id too. Returns the last reply. */
static Reply
ask_for_each_spelling (Visit *visit, gboolean *are_all_absent)
{
  const GbSymbolQuery *query = &visit->search->query;
  g_autofree char *name = g_utf8_strdown (query->name, -1);
  g_autofree char *compressed_name = g_utf8_strdown (query->compressed_name, -1);
  g_autofree char *id = g_ascii_strdown (query->id, -1);
  const Spelling spellings[] = {
    { query->name, query->id, query->name },
    { query->name, query->id, query->compressed_name },
    { query->name, query->id, "file.ptr", TRUE },
    { name, id, name },
    { name, query->id, name },
    { name, id, compressed_name },
    { name, query->id, compressed_name },
  };
  g_autoptr (GHashTable) asked = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Reply reply = REPLY_ABSENT;

  *are_all_absent = TRUE;
  for (gsize i = 0;
       i < G_N_ELEMENTS (spellings) && reply < REPLY_BROKEN && !gb_symbol_search_is_over (visit->search); i++)
    {
      g_autoptr (GUri) uri = locate (visit->root, &spellings[i]);

      if (g_hash_table_add (asked, g_strdup (g_uri_get_path (uri))))
        reply = ask (visit, uri, spellings[i].is_pointer);
      *are_all_absent &= reply == REPLY_ABSENT;
    }
  return reply;
}

static void
visit_server (GbSymbolServers *servers, const char *url, GUri *root, const char *miss_path,
              GbSymbolSearch *search)
{
  g_autoptr (GbDownloader) downloader = gb_downloader_new (servers->timeout_s, search->query.cancellable);
  Visit visit = { search, downloader, root };
  gboolean are_all_absent;
  const Reply reply = ask_for_each_spelling (&visit, &are_all_absent);

  if (search->result->state == GB_SYMBOLS_LOADED)
    g_unlink (miss_path);
  else if (gb_symbol_search_is_over (search))
    return;
  else if (are_all_absent)
    remember_miss (servers, miss_path);
  else if (reply == REPLY_UNREACHABLE)
    remember_outage (servers, url, &visit);
}

void
gb_symbol_servers_search (GbSymbolServers *servers, const char *url, GbSymbolSearch *search)
{
  g_autoptr (GUri) root = g_uri_parse (url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE, NULL);
  g_autofree char *place = root != NULL ? show_without_secrets (root) : g_strdup (url);
  g_autofree char *miss_path = get_miss_path (servers, url, &search->query);
  g_autofree char *outage = describe_outage (servers, url);

  if (root == NULL || gb_text_is_empty (g_uri_get_host (root)))
    gb_symbol_search_note (search, place, _ ("not a valid address"));
  else if (!servers->use_network)
    gb_symbol_search_note (search, place, _ ("not asked, as downloads are off"));
  else if (!servers->retry_misses && is_recent_miss (miss_path))
    gb_symbol_search_note (search, place, _ ("not asked, as it lacked this file a short while ago"));
  else if (outage != NULL)
    gb_symbol_search_note (search, place, outage);
  else
    visit_server (servers, url, root, miss_path, search);
}
