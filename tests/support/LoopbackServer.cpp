#include "tests/support/LoopbackServer.h"

#include <fmt/format.h>

#include <QEventLoop>
#include <QNetworkProxy>
#include <QTcpServer>
#include <QTcpSocket>

#include <future>

namespace headroom::test {
namespace {

Request parseRequest(const QByteArray& head)
{
    QByteArrayList lines = head.trimmed().split('\n');
    const QByteArrayList words = lines.takeFirst().split(' ');
    Request request{.method = words.value(0).toStdString(), .target = words.value(1).toStdString()};
    for (const QByteArray& line : std::as_const(lines)) {
        const qsizetype colon = line.indexOf(':');
        request.headers[line.left(colon).toLower().toStdString()] = line.mid(colon + 1).trimmed().toStdString();
    }
    return request;
}

std::string serialized(Reply reply, bool withBody)
{
    reply.headers.try_emplace("Content-Length", std::to_string(reply.body.size()));
    std::string text = fmt::format("HTTP/1.1 {} \r\nConnection: close\r\n", reply.status);
    for (const auto& [name, value] : reply.headers) {
        text += fmt::format("{}: {}\r\n", name, value);
    }
    return text + "\r\n" + (withBody ? reply.body.substr(0, reply.cutAfter.value_or(std::string::npos)) : "");
}

} // namespace

std::string Request::header(const std::string& name) const
{
    return headers.contains(name) ? headers.at(name) : "";
}

Reply fileReply(const Request& request, const std::string& content)
{
    const std::string range = request.header("range");
    if (range.empty()) {
        return {.body = content};
    }
    const std::size_t first = std::stoul(range.substr(range.find('=') + 1));
    if (first >= content.size()) {
        return {.status = 416};
    }
    const std::size_t end = content.size() - 1;
    const std::size_t last = range.ends_with('-') ? end : std::min(end, std::stoul(range.substr(range.find('-') + 1)));
    return {.status = 206,
            .headers = {{"Content-Range", fmt::format("bytes {}-{}/{}", first, last, content.size())}},
            .body = content.substr(first, last - first + 1)};
}

LoopbackServer::LoopbackServer(Handler handler)
    : m_handler(std::move(handler))
{
    const auto port = std::make_shared<std::promise<quint16>>();
    std::future<quint16> listening = port->get_future();
    m_thread = std::jthread([this, port](const std::stop_token& stop) {
        QEventLoop loop; // first, since it gives the thread what sockets need
        QTcpServer server;
        server.setProxy(QNetworkProxy::NoProxy);
        if (!server.listen(QHostAddress::LocalHost)) {
            qFatal("Cannot listen on loopback: %s", qPrintable(server.errorString()));
        }
        QObject::connect(&server, &QTcpServer::pendingConnectionAvailable, &server, [&] {
            while (QTcpSocket* const socket = server.nextPendingConnection()) {
                QObject::connect(socket, &QTcpSocket::readyRead, socket, [this, socket] { answer(*socket); });
                QObject::connect(socket, &QTcpSocket::disconnected, socket, &QObject::deleteLater);
            }
        });
        // Queued, so that it is not lost if it comes before the loop runs.
        const std::stop_callback quit(
            stop, [&] { QMetaObject::invokeMethod(&loop, &QEventLoop::quit, Qt::QueuedConnection); });
        port->set_value(server.serverPort());
        loop.exec();
    });
    m_url = fmt::format("http://127.0.0.1:{}", listening.get());
}

std::vector<Request> LoopbackServer::takeRequests()
{
    const std::scoped_lock lock(m_mutex);
    return std::exchange(m_requests, {});
}

void LoopbackServer::answer(QTcpSocket& socket)
{
    if (!socket.peek(socket.bytesAvailable()).contains("\r\n\r\n")) {
        return;
    }
    const Request request = parseRequest(socket.readAll());
    {
        const std::scoped_lock lock(m_mutex);
        m_requests.push_back(request);
    }
    const Reply reply = m_handler(request);
    socket.write(QByteArray::fromStdString(serialized(reply, request.method != "HEAD")));
    if (!reply.hangs) {
        socket.disconnectFromHost();
    }
}

} // namespace headroom::test
