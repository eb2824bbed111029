#include "relay/storage.h"

#include "base/disk.h"
#include "base/path.h"
#include "base/report.h"
#include "base/sha256.h"
#include "base/shared_library.h"
#include "base/text.h"

#include <inttypes.h>
#include <sqlite3.h>
#include <stdio.h>
#include <string.h>

#define FORMAT "room-store.1"
#define FILE_NAME "rooms.sqlite"

enum { EPOCHS_AT_A_TIME = 1000000, PAGE_SIZE = 4096, CHECKSUM_LENGTH = 16 };

static const char schema[] =
    "PRAGMA page_size = 4096;"
    "CREATE TABLE store(format TEXT NOT NULL, fingerprint TEXT NOT NULL,"
    "  reserved_epochs INTEGER NOT NULL);"
    "CREATE TABLE components(room TEXT, entity TEXT, component TEXT, version INTEGER NOT NULL,"
    "  value TEXT NOT NULL, checksum TEXT NOT NULL,"
    "  PRIMARY KEY(room, entity, component)) WITHOUT ROWID;"
    "CREATE TABLE askers(room TEXT NOT NULL, player TEXT NOT NULL, request INTEGER NOT NULL,"
    "  UNIQUE(room, player));";

enum { READ_ALL, READ_ROOM, PUT_VALUE, READ_ASKER, PUT_ASKER, FORGET_ASKERS, RESERVE, STATEMENTS };

static const char *const statement_texts[STATEMENTS] = {
    [READ_ALL] = "SELECT room, entity, component, version, value, checksum FROM components",
    [READ_ROOM] = ("SELECT room, entity, component, version, value, checksum FROM components"
                   " WHERE room = ?"),
    [PUT_VALUE] = "REPLACE INTO components VALUES(?, ?, ?, ?, ?, ?)",
    [READ_ASKER] = "SELECT request FROM askers WHERE room = ? AND player = ?",
    [PUT_ASKER] = "REPLACE INTO askers VALUES(?, ?, ?)",
    [FORGET_ASKERS] = ("DELETE FROM askers WHERE rowid IN (SELECT rowid FROM askers WHERE room = ?"
                       " ORDER BY rowid DESC LIMIT -1 OFFSET ?)"),
    [RESERVE] = "UPDATE store SET reserved_epochs = ?",
};

typedef struct sqlite_library {
    int (*open)(const char *, sqlite3 **, int, const char *);
    int (*close)(sqlite3 *);
    int (*configure)(sqlite3 *, int, ...);
    int (*execute)(sqlite3 *, const char *, int (*)(void *, int, char **, char **), void *,
                   char **);
    int (*prepare)(sqlite3 *, const char *, int, sqlite3_stmt **, const char **);
    int (*bind_text)(sqlite3_stmt *, int, const char *, int, void (*)(void *));
    int (*bind_integer)(sqlite3_stmt *, int, sqlite3_int64);
    int (*step)(sqlite3_stmt *);
    const unsigned char *(*text)(sqlite3_stmt *, int);
    sqlite3_int64 (*integer)(sqlite3_stmt *, int);
    int (*reset)(sqlite3_stmt *);
    int (*finalize)(sqlite3_stmt *);
    unsigned char *(*serialize)(sqlite3 *, const char *, sqlite3_int64 *, unsigned);
    void (*release)(void *);
    const char *(*describe)(int);
} sqlite_library;

struct ens_storage {
    ens_arena arena;
    sqlite_library sqlite;
    const char *path;
    sqlite3 *database;
    sqlite3_stmt *statements[STATEMENTS];
    int failure; /* the last result that was an error */
    bool in_transaction, transaction_failed;
    uint64_t earlier_epochs, reserved_epochs;
};

static bool load_sqlite(sqlite_library *sqlite, ens_report *report) {
    static const char *const files[] = {"libsqlite3.so.0", "libsqlite3.dylib", NULL};
    const ens_shared_function functions[] = {
        {"sqlite3_open_v2", &sqlite->open},
        {"sqlite3_close", &sqlite->close},
        {"sqlite3_db_config", &sqlite->configure},
        {"sqlite3_exec", &sqlite->execute},
        {"sqlite3_prepare_v2", &sqlite->prepare},
        {"sqlite3_bind_text", &sqlite->bind_text},
        {"sqlite3_bind_int64", &sqlite->bind_integer},
        {"sqlite3_step", &sqlite->step},
        {"sqlite3_column_text", &sqlite->text},
        {"sqlite3_column_int64", &sqlite->integer},
        {"sqlite3_reset", &sqlite->reset},
        {"sqlite3_finalize", &sqlite->finalize},
        {"sqlite3_serialize", &sqlite->serialize},
        {"sqlite3_free", &sqlite->release},
        {"sqlite3_errstr", &sqlite->describe},
    };
    return ens_shared_library_load(files, functions, ENS_COUNT(functions)) ||
           ens_report_error(report, "missing-library", NULL,
                            "the relay needs %s, which is not installed", files[0]);
}

/* ---- Statements ---- */

static bool succeeds(ens_storage *storage, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE) return true;
    storage->failure = result;
    return false;
}

static bool execute(ens_storage *storage, const char *text) {
    return succeeds(storage, storage->sqlite.execute(storage->database, text, NULL, NULL, NULL));
}

static bool prepare(ens_storage *storage, const char *text, sqlite3_stmt **statement) {
    return succeeds(storage, storage->sqlite.prepare(storage->database, text, -1, statement, NULL));
}

/* An integer, unless it has a text. */
typedef struct argument {
    const char *text;
    uint64_t integer;
} argument;

/* Takes the first step, and gives its result. Reset the statement afterwards. */
static int start(ens_storage *storage, sqlite3_stmt *statement, const argument *arguments,
                 int count) {
    const sqlite_library *sqlite = &storage->sqlite;
    for (int i = 0; i < count; i++) {
        argument given = arguments[i];
        int result = given.text
                         ? sqlite->bind_text(statement, i + 1, given.text, -1, SQLITE_STATIC)
                         : sqlite->bind_integer(statement, i + 1, (sqlite3_int64)given.integer);
        if (result != SQLITE_OK) return result;
    }
    return sqlite->step(statement);
}

static void put(ens_storage *storage, int which, const argument *arguments, int count) {
    if (!storage->in_transaction) storage->transaction_failed = !execute(storage, "BEGIN");
    storage->in_transaction = true;
    if (storage->transaction_failed) return;
    sqlite3_stmt *statement = storage->statements[which];
    storage->transaction_failed = !succeeds(storage, start(storage, statement, arguments, count));
    storage->sqlite.reset(statement);
}

static const char *text_at(const ens_storage *storage, sqlite3_stmt *statement, int column) {
    const unsigned char *text = storage->sqlite.text(statement, column);
    return text ? (const char *)text : "";
}

static bool refuse_damage(const ens_storage *storage, const char *damage, ens_report *report) {
    return ens_report_error(report, "store-damaged", storage->path, "the store is damaged: %s",
                            damage);
}

static bool report_failure(const ens_storage *storage, ens_report *report) {
    const char *failure = ens_storage_failure(storage);
    switch (storage->failure) {
    case SQLITE_NOMEM: return ens_report_out_of_memory(report);
    case SQLITE_BUSY:
        return ens_report_error(report, "store-in-use", storage->path,
                                "another relay, or some other program, has the store open");
    case SQLITE_ERROR: return refuse_damage(storage, "it lacks the tables of one", report);
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: return refuse_damage(storage, failure, report);
    default:
        return ens_report_error(report, "cannot-write", storage->path, "cannot use the store: %s",
                                failure);
    }
}

const char *ens_storage_failure(const ens_storage *storage) {
    return storage->sqlite.describe(storage->failure);
}

/* ---- Values and askers ---- */

/* SQLite's own check sees a broken tree, but not a changed digit. */
static ens_digest checksum_of(const ens_stored_value *value) {
    char version[16];
    snprintf(version, sizeof version, "%" PRIu32, value->version);
    const char *const parts[] = {value->room, value->entity, value->component, version,
                                 value->json};
    ens_sha256 hash = ens_sha256_begin();
    for (size_t i = 0; i < ENS_COUNT(parts); i++) {
        ens_sha256_add(&hash, parts[i], strlen(parts[i]) + 1);
    }
    ens_digest digest = ens_sha256_end(&hash);
    digest.hex[CHECKSUM_LENGTH] = '\0';
    return digest;
}

static bool read_row(const ens_storage *storage, sqlite3_stmt *row, ens_storage_reader reader,
                     ens_report *report) {
    ens_stored_value value = {text_at(storage, row, 0), text_at(storage, row, 1),
                              text_at(storage, row, 2), (uint32_t)storage->sqlite.integer(row, 3),
                              text_at(storage, row, 4)};
    ens_digest checksum = checksum_of(&value);
    if (!ens_same(checksum.hex, text_at(storage, row, 5)))
        return refuse_damage(storage, "a value does not match its checksum", report);
    return reader.read(reader.user, &value, report);
}

bool ens_storage_read_room(ens_storage *storage, const char *room, ens_storage_reader reader,
                           ens_report *report) {
    sqlite3_stmt *statement = storage->statements[room ? READ_ROOM : READ_ALL];
    int result = start(storage, statement, &(argument){.text = room}, room ? 1 : 0);
    while (result == SQLITE_ROW && read_row(storage, statement, reader, report)) {
        result = storage->sqlite.step(statement);
    }
    storage->sqlite.reset(statement);
    return succeeds(storage, result) ? result == SQLITE_DONE : report_failure(storage, report);
}

bool ens_storage_read_asker(ens_storage *storage, const char *room, const char *player,
                            uint64_t *request) {
    sqlite3_stmt *statement = storage->statements[READ_ASKER];
    int result = start(storage, statement, (argument[]){{.text = room}, {.text = player}}, 2);
    *request = result == SQLITE_ROW ? (uint64_t)storage->sqlite.integer(statement, 0) : 0;
    storage->sqlite.reset(statement);
    return succeeds(storage, result);
}

void ens_storage_put_value(ens_storage *storage, const ens_stored_value *value) {
    ens_digest checksum = checksum_of(value);
    const argument row[] = {{.text = value->room},      {.text = value->entity},
                            {.text = value->component}, {.integer = value->version},
                            {.text = value->json},      {.text = checksum.hex}};
    put(storage, PUT_VALUE, row, ENS_COUNT(row));
}

void ens_storage_put_asker(ens_storage *storage, const char *room, const char *player,
                           uint64_t request) {
    const argument row[] = {{.text = room}, {.text = player}, {.integer = request}};
    const argument oldest[] = {{.text = room}, {.integer = ENS_REMEMBERED_ASKERS}};
    put(storage, PUT_ASKER, row, ENS_COUNT(row));
    put(storage, FORGET_ASKERS, oldest, ENS_COUNT(oldest));
}

bool ens_storage_commit(ens_storage *storage) {
    if (!storage->in_transaction) return true;
    storage->in_transaction = false;
    if (!storage->transaction_failed && execute(storage, "COMMIT")) return true;
    /* Either may fail. SQLite has often rolled back already, and emptying the log only tries to
     * give a full disk room for the next write. */
    storage->sqlite.execute(storage->database, "ROLLBACK", NULL, NULL, NULL);
    storage->sqlite.execute(storage->database, "PRAGMA wal_checkpoint", NULL, NULL, NULL);
    return false;
}

/* ---- Epochs ---- */

uint64_t ens_storage_earlier_epochs(const ens_storage *storage) {
    return storage->earlier_epochs;
}

bool ens_storage_reserve_epoch(ens_storage *storage, uint64_t epoch) {
    if (epoch <= storage->reserved_epochs) return true;
    argument reserved = {.integer = epoch - 1 + EPOCHS_AT_A_TIME};
    put(storage, RESERVE, &reserved, 1);
    if (!ens_storage_commit(storage)) return false;
    storage->reserved_epochs = reserved.integer;
    return true;
}

/* ---- Opening ---- */

static bool open_database(ens_storage *storage, const char *path) {
    return succeeds(storage,
                    storage->sqlite.open(path, &storage->database, SQLITE_OPEN_READWRITE, NULL));
}

static void close_database(ens_storage *storage) {
    for (int i = 0; i < STATEMENTS; i++) storage->sqlite.finalize(storage->statements[i]);
    storage->sqlite.close(storage->database);
    storage->database = NULL;
}

/* It is made in memory and appears whole, so a file that is not a whole store is a damaged one. */
static bool create(ens_storage *storage, const char *fingerprint, ens_report *report) {
    sqlite3_stmt *pin = NULL;
    bool is_made = open_database(storage, ":memory:") && execute(storage, schema) &&
                   prepare(storage, "INSERT INTO store VALUES('" FORMAT "', ?, 0)", &pin) &&
                   succeeds(storage, start(storage, pin, &(argument){.text = fingerprint}, 1));
    storage->sqlite.finalize(pin);
    sqlite3_int64 size = 0;
    unsigned char *bytes =
        is_made ? storage->sqlite.serialize(storage->database, "main", &size, 0) : NULL;
    close_database(storage);
    if (!bytes) return ens_report_out_of_memory(report);

    ens_io status = ens_disk_make_folders(storage->path, NULL);
    if (status == ENS_IO_OK) status = ens_disk_create(storage->path, bytes, (size_t)size);
    storage->sqlite.release(bytes);
    return status == ENS_IO_EXISTS || ens_check_written(status, storage->path, report);
}

/* Prepares a query and takes its first row. Finalize it either way. */
static bool ask(ens_storage *storage, const char *text, sqlite3_stmt **row, ens_report *report) {
    storage->sqlite.finalize(*row);
    if (!prepare(storage, text, row)) return report_failure(storage, report);
    int result = storage->sqlite.step(*row);
    if (result == SQLITE_DONE) return refuse_damage(storage, "it names no world", report);
    return succeeds(storage, result) || report_failure(storage, report);
}

static bool check_store(ens_storage *storage, const char *fingerprint, sqlite3_stmt **row,
                        ens_report *report) {
    if (!ask(storage, "SELECT format FROM store", row, report)) return false;
    if (!ens_same(text_at(storage, *row, 0), FORMAT)) {
        return ens_report_error(report, "store-version", storage->path,
                                "the store's format is \"%s\", and this relay reads \"" FORMAT "\"",
                                text_at(storage, *row, 0));
    }
    if (!ask(storage, "SELECT fingerprint, reserved_epochs FROM store", row, report)) return false;
    if (!ens_same(text_at(storage, *row, 0), fingerprint)) {
        return ens_report_error(report, "content-mismatch", storage->path,
                                "the store is of the world %s, and this one is %s; serve that "
                                "world, or use another folder",
                                text_at(storage, *row, 0), fingerprint);
    }
    storage->earlier_epochs = (uint64_t)storage->sqlite.integer(*row, 1);
    storage->reserved_epochs = storage->earlier_epochs;
    if (!ask(storage, "PRAGMA integrity_check(1)", row, report)) return false;
    const char *verdict = text_at(storage, *row, 0);
    return ens_same(verdict, "ok") || refuse_damage(storage, verdict, report);
}

static void keep_log_on_close(ens_storage *storage, int keeps) {
    storage->sqlite.configure(storage->database, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keeps, NULL);
}

/* Reading changes no byte: an exclusive lock needs no shared index file, and the log that a killed
 * relay left is not folded in when the store is closed. */
static bool open_to_read(ens_storage *storage, const ens_storage_desc *desc, bool has_log,
                         ens_report *report) {
    if (!open_database(storage, storage->path)) return report_failure(storage, report);
    keep_log_on_close(storage, has_log);
    if (!execute(storage, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY"))
        return report_failure(storage, report);

    sqlite3_stmt *row = NULL;
    bool is_sound = check_store(storage, desc->fingerprint, &row, report);
    storage->sqlite.finalize(row);
    for (int i = 0; is_sound && i < STATEMENTS; i++) {
        is_sound = prepare(storage, statement_texts[i], &storage->statements[i]) ||
                   report_failure(storage, report);
    }
    return is_sound && ens_storage_read_room(storage, NULL, desc->check, report);
}

static bool open_to_write(ens_storage *storage, uint64_t max_bytes, ens_report *report) {
    char settings[256];
    uint64_t pages = max_bytes / PAGE_SIZE + 1;
    snprintf(settings, sizeof settings,
             "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
             "PRAGMA journal_size_limit = 8388608; PRAGMA max_page_count = %" PRIu64,
             pages < INT32_MAX ? pages : INT32_MAX);
    keep_log_on_close(storage, false);
    return (execute(storage, settings) &&
            ens_storage_reserve_epoch(storage, storage->earlier_epochs + 1)) ||
           report_failure(storage, report);
}

static bool open_store(ens_storage *storage, const ens_storage_desc *desc, ens_report *report) {
    /* SQLite may take a name that starts with "file:" for a URI. */
    const char *path = ens_path_join(&storage->arena, desc->folder, FILE_NAME);
    if (path && ens_starts_with(path, "file:"))
        path = ens_arena_format(&storage->arena, "./%s", path);
    const char *log = path ? ens_arena_format(&storage->arena, "%s-wal", path) : NULL;
    if (!log) return ens_report_out_of_memory(report);
    storage->path = path;

    ens_file_info info;
    bool has_log = ens_file_stat(NULL, log, &info) == ENS_IO_OK;
    bool exists = ens_file_stat(NULL, path, &info) == ENS_IO_OK;
    if (exists ? info.size == 0 : has_log)
        return refuse_damage(storage, exists ? "it is empty" : "only its log is there", report);
    return (exists || create(storage, desc->fingerprint, report)) &&
           open_to_read(storage, desc, has_log, report) &&
           open_to_write(storage, desc->max_bytes, report);
}

ens_storage *ens_storage_open(const ens_storage_desc *desc, ens_report *report) {
    sqlite_library sqlite;
    if (!load_sqlite(&sqlite, report)) return NULL;
    ens_arena arena = {.alloc = desc->alloc};
    ens_storage *storage = ENS_NEW(&arena, ens_storage, 1);
    if (!storage) {
        ens_report_out_of_memory(report);
        return NULL;
    }
    *storage = (ens_storage){.arena = arena, .sqlite = sqlite};
    if (open_store(storage, desc, report)) return storage;
    ens_storage_close(storage);
    return NULL;
}

void ens_storage_close(ens_storage *storage) {
    if (!storage) return;
    close_database(storage);
    ens_arena_free(&storage->arena);
}
