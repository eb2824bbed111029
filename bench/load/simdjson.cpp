// The limit in the load benchmark: simdjson reads the file and parses it into its DOM. Only that is
// timed. The pieces' positions are added up afterwards, to show that it read the same level.
#include <simdjson.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <map>
#include <string>

namespace {

struct mesh_total {
    size_t count = 0;
    std::array<double, 16> sums{};
};

void print_positions(simdjson::dom::element level) {
    std::map<std::string, mesh_total> totals;
    for (simdjson::dom::element piece : level["pieces"]) {
        mesh_total &total = totals[std::string(std::string_view(piece["mesh"]))];
        total.count++;
        for (size_t i = 0; i < 3; i++)
            total.sums[12 + i] += static_cast<float>(double(piece["at"].at(i)));
    }
    const char *separator = "";
    for (const auto &[name, total] : totals) {
        std::printf("%s\"%s\": {\"count\": %zu, \"sums\": [", separator, name.c_str(), total.count);
        for (size_t i = 0; i < 16; i++) std::printf("%.17g%s", total.sums[i], i < 15 ? ", " : "]}");
        separator = ", ";
    }
}

} // namespace

int main(int argc, char **argv) try {
    if (argc != 2) {
        std::fputs("usage: bench_simdjson LEVEL\n", stderr);
        return 2;
    }
    using clock = std::chrono::steady_clock;
    clock::time_point start = clock::now();
    simdjson::dom::parser parser;
    simdjson::dom::element level = parser.load(argv[1]);
    std::chrono::duration<double, std::milli> time = clock::now() - start;

    std::printf("{\"milliseconds\": %f, \"peakBytes\": 0, \"meshes\": {", time.count());
    print_positions(level);
    std::puts("}}");
    return 0;
} catch (const std::exception &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
