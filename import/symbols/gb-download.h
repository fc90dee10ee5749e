/* Files over HTTP and HTTPS, with libcurl. A downloader keeps its connections, and belongs to one thread. */
#pragma once

#include <gio/gio.h>

typedef struct GbDownloader GbDownloader;

typedef struct
{
  guint status;         /* 0 if the server never answered */
  gint64 retry_after_s; /* 0 if it did not say */
} GbHttpAnswer;

/* @timeout_s is how long a server may be silent. */
GbDownloader *gb_downloader_new (guint timeout_s, GCancellable *cancellable);
void gb_downloader_free (GbDownloader *downloader);
/* In place of the limit for symbol files. */
void gb_downloader_set_limit (GbDownloader *downloader, guint64 most_bytes);

/* Follows redirects. TRUE if the answer is 200 and all of it is in a new file at @path; else there is none.
 */
gboolean gb_downloader_fetch (GbDownloader *downloader, const char *url, const char *path,
                              GbHttpAnswer *answer, GError **error);
/* FALSE if it was cancelled. */
gboolean gb_downloader_pause (GbDownloader *downloader, gint64 length_ms);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbDownloader, gb_downloader_free)
