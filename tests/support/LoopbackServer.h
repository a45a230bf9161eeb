#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

class QTcpSocket;

namespace headroom::test {

struct Request {
    std::string method;
    std::string target;                         ///< as sent, so still percent-encoded
    std::map<std::string, std::string> headers; ///< by lower-case name

    /// Empty if absent.
    std::string header(const std::string& name) const;
};

struct Reply {
    int status = 200;
    std::map<std::string, std::string> headers; ///< Content-Length is the body's, unless it is here
    std::string body;                           ///< not sent for a HEAD
    std::optional<std::size_t> cutAfter;        ///< sends only so many bytes of the body
    bool hangs = false;                         ///< keeps the connection open and silent after what it sends
};

/// Answers with `content`, or with the part that a "Range: bytes=N-" or "Range: bytes=N-M" asks for.
Reply fileReply(const Request& request, const std::string& content);

/// An HTTP server on 127.0.0.1, on a thread of its own, so that a test may block on it. One request a connection.
class LoopbackServer {
public:
    using Handler = std::function<Reply(const Request&)>;

    /// `handler` runs on the server's thread.
    explicit LoopbackServer(Handler handler);
    LoopbackServer(const LoopbackServer&) = delete;
    LoopbackServer& operator=(const LoopbackServer&) = delete;

    /// With no closing slash.
    const std::string& url() const { return m_url; }
    /// Those that came since the last call.
    std::vector<Request> takeRequests();

private:
    void answer(QTcpSocket& socket);

    Handler m_handler;
    std::string m_url;
    std::mutex m_mutex;
    std::vector<Request> m_requests;
    std::jthread m_thread; ///< last, so that it ends first
};

} // namespace headroom::test
